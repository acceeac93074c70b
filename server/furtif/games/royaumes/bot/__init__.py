"""The house bot of 4 Royaumes. It knows the pack and the view, and never the deck's order."""
