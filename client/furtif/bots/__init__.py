"""`furtif bot` and `furtif arena`. docs/bots.md describes them."""
