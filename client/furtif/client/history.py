from dataclasses import dataclass

from furtif.protocol.messages import HeadToHead, PastGame


@dataclass(frozen=True, slots=True)
class HistoryPage:
    """Some of a player's finished games, newest first."""

    games: list[PastGame]
    more: bool
    """Whether there are older ones: ask again, with the last one's `digest` as `before`."""
    records: list[HeadToHead]
    """Against each other player, or beside them. Only the first page has any."""
    partial: bool
    """Whether the server, just upgraded, is still adding its older games."""
