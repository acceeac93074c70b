"""A round-robin of duels between bots, which can be stopped and resumed, and its reports."""
