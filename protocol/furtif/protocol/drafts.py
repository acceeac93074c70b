"""What the server says of a pack that is being written."""

from typing import Literal

from pydantic import Field

from furtif.protocol.adventure import AdventureCard, CardId, Gear, KingdomId, Name
from furtif.protocol.wire import Outgoing


class Cause(Outgoing):
    en: str
    fr: str


class PackProblem(Outgoing):
    code: str
    path: list[str | int] = Field(description="The keys, and the indexes from 0, that lead to its field.")
    severity: Literal["mistake", "flaw", "note"]
    line: int | None = Field(description="In a file. A draft has none.")
    cause: Cause


class PackPreview(Outgoing):
    """A draft's parts as a view would show them. One with a mistake may be left out."""

    cards: dict[KingdomId, dict[CardId, AdventureCard]]
    gear: dict[str, Gear]
    labels: dict[str, Name]
