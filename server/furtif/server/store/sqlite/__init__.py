"""The single server's store."""
