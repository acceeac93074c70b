"""The files that `furtif bot new` copies, one for each game."""
