"""Furtif against its speed targets, beside three other servers. docs/speed.md has the method."""
