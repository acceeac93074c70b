"""Packs for tests to change, and a way to send them."""

import json
from pathlib import Path

from furtif.protocol.limits import UPLOAD_PART

WHOLE_PACK = (Path(__file__).parents[1] / "release/ab6c0d7/packs/starter.toml").read_text("utf-8")
"""Format 1, with all 72 cards: what `furtif pack new` wrote in the first release."""


async def in_parts(peer, kind, text, **fields):
    """Returns the reply to the last part, or the first refusal."""
    text = text if isinstance(text, str) else json.dumps(text)
    for part, start in enumerate(range(0, len(text) or 1, UPLOAD_PART)):
        end = start + UPLOAD_PART
        more = {"game": "royaumes", "part": part, "last": end >= len(text)} | fields
        reply = await peer.ask(kind, text=text[start:end], **more)
        if reply["type"] == "error":
            break
    peer.room = reply.get("room", peer.room)
    return reply
