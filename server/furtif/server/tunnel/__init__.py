"""`furtif serve --share`: a public `https` link, carried by another company's program."""
