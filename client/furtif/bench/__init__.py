"""`furtif bench`: one engine that offers load, and a driver for each kind of server."""
