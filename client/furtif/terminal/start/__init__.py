"""The menu that a bare `furtif play` opens on."""
