"""Where players and journals last."""
