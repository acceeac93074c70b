"""Loads bot files, and has them play: in a local arena, or on a server. docs/bots.md is the guide."""
