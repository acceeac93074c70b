"""Finds the servers of the local network, and lets the player choose one."""
