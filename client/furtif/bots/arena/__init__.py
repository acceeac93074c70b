"""Games between bots with no server, and their scores."""
