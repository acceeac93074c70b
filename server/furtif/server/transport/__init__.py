"""TCP, HTTP and websocket frames, with the limits by address. It knows nothing of rooms."""
