"""What clients can ask for: a websocket's session, and the HTTP routes."""
