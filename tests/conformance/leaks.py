"""Looks for secret cards anywhere in what a client was sent, whatever the message or the field."""

import re

# A card as a word of its own, so that room codes and tokens do not match.
CARD = re.compile(r"[A2-9TJQK][SHDC](?<![\w-]..)(?![\w-])")


def check_frames(referee, seat, frames):
    secrets = referee.secrets_from(seat)
    for frame in frames:
        leaked = secrets.intersection(CARD.findall(repr(frame)))
        who = "the spectator" if seat is None else f"seat {seat}"
        assert not leaked, f"{who} was told of {sorted(leaked)} in {frame}"
