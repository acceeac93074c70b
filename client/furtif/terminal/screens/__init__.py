"""The lobby, a room and a replay."""
