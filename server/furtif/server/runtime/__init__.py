"""The rooms in memory: loading them, committing what they record, and delivering what they send."""
