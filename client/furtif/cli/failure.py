class Failure(Exception):
    """Ends the command with this one line, and no traceback."""
