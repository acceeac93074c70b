"""The size limits of protocol v1. Each server sets its own rate limits."""

MAX_FRAME_BYTES = 16 * 1024
MAX_DEPTH = 8
MAX_ITEMS = 64
MAX_INTEGER = 2**53 - 1  # the last one that JavaScript holds exactly
MAX_NAME = 32
MAX_CHAT = 300
MAX_BROADCAST = 160
MAX_LINK = 512
MAX_TIMER_SECONDS = 3600
MAX_REPLAY_BYTES = 16 << 20
MAX_UPLOAD_BYTES = 1 << 20
MAX_PACK_PARTS = 1000
UPLOAD_PART = 2500
"""Characters that fit a frame, however JSON escapes them."""
