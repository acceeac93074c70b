"""What all the rooms share."""

from collections import Counter
from dataclasses import dataclass, field

from furtif.server.clock import Clock
from furtif.server.limits import Limits
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.runtime.delivery import Delivery
from furtif.server.runtime.ladder_followers import LadderFollowers
from furtif.server.runtime.no_shows import NoShows
from furtif.server.runtime.public_rooms import PublicRooms
from furtif.server.store.group_commit import GroupCommit
from furtif.server.ticks import Ticks


@dataclass(frozen=True, slots=True)
class Services:
    clock: Clock
    ticks: Ticks
    limits: Limits
    commits: GroupCommit
    delivery: Delivery
    public_rooms: PublicRooms
    ladder_followers: LadderFollowers
    bot_pool: BotPool
    counts: Counter[str]
    """Since the server started, for its metrics."""
    no_shows: NoShows = field(default_factory=NoShows)
    seekers: dict[str, None] = field(default_factory=dict)
    """The codes of the quick matches that wait for an opponent, oldest first."""
