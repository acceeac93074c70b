"""Serves each request: identities, opening rooms, replays, and the way to a room."""
