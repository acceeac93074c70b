"""4 Royaumes in the terminal."""
