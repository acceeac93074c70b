"""What all the rooms share."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from furtif.protocol.wire import Json
from furtif.server.clock import Clock
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.runtime.delivery import Delivery
from furtif.server.runtime.public_rooms import PublicRooms
from furtif.server.store.group_commit import GroupCommit


class FeedSink(Protocol):
    """Somebody outside the server who follows its public rooms. It is told only of what is durable."""

    def follow(self, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        """`entry` is the room's line in the lobby, and `scene` what a spectator sees. Never waits or fails.

        Both are None once the room leaves the lobby. `finished` says that the scene's game has just ended.
        """


@dataclass(frozen=True, slots=True)
class Services:
    clock: Clock
    commits: GroupCommit
    counts: Counter[str]
    """Since the server started, for its metrics."""
    bot_pool: BotPool
    feed: FeedSink | None = None
    delivery: Delivery = field(default_factory=Delivery)
    public_rooms: PublicRooms = field(default_factory=PublicRooms)
    seekers: dict[str, None] = field(default_factory=dict)
    """The quick matches that wait for an opponent, oldest first."""
