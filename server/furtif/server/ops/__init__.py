"""What the operator uses: admin commands, metrics, logs, and announcing the server on a network."""
