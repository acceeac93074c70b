"""What the server and the tools both need from the operating system. It imports nothing else of Furtif."""
