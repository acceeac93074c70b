"""The parts that screens and games are drawn with."""
