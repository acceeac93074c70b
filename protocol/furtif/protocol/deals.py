"""How a seed is made from everybody's entropy, so that nobody chooses it. docs/deals.md specifies it."""

import hashlib
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

REVEAL_SECONDS = 2.0

Hex = Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="32 bytes, in lower-case hexadecimal.")]


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def seed_of(secret: str, entropy: Sequence[str | None]) -> str:
    """`entropy` is by seat, with None for one that gave none."""
    return hash_of(":".join([secret, *(each or "" for each in entropy)]))


def flaw_in(
    commitment: str, pledges: Sequence[str | None], secret: str, entropy: Sequence[str | None], seed: str
) -> str | None:
    """Why a seed is not the one that was committed to, or None if it is."""
    if hash_of(secret) != commitment:
        return "the server's secret is not the one that it committed to"
    if len(entropy) != len(pledges):
        return "the entropy is not for the seats that pledged"
    for seat, (pledge, revealed) in enumerate(zip(pledges, entropy, strict=True)):
        if revealed is not None and hash_of(revealed) != pledge:
            return f"the entropy of seat {seat} is not what it pledged"
    return (
        None if seed == seed_of(secret, entropy) else "the seed does not come from the secret and the entropy"
    )
