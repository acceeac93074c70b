"""Protocol v1: what servers and clients say to each other. The reference is docs/protocol.md."""
