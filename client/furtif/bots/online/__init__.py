"""A bot file that plays on a server."""
