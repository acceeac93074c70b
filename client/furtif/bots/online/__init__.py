"""A bot that plays on a server."""
