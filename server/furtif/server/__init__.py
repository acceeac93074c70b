"""The server. docs/architecture.md follows one card through it."""
