"""REST in the terminal."""
