"""What is kept of one match, to be checked and played again: its deal, and its inputs."""

from dataclasses import dataclass, field

from furtif.games.interface import Event
from furtif.protocol.deals import hash_of, seed_of
from furtif.protocol.replay import make_replay
from furtif.protocol.wire import Json
from furtif.server.room import records as r


@dataclass(slots=True)
class Deal:
    announced: r.Announced
    names: list[str]
    game: str
    options: Json
    entropy: list[str | None]
    open: bool = True

    @property
    def seed(self) -> str:
        return seed_of(self.announced.secret, self.entropy)

    @property
    def commitment(self) -> str:
        return hash_of(self.announced.secret)

    def unrevealed(self) -> list[int]:
        pledges = enumerate(self.announced.pledges)
        return [place for place, pledge in pledges if pledge and not self.entropy[place]]


@dataclass(slots=True)
class MatchLog:
    started: r.Started
    deal: Deal | None
    game: str
    options: Json
    seats: list[Json]
    players: list[str]
    events: list[Event] | None
    """Kept only where a house bot, or a hint, may need them."""
    inputs: list[r.Played | r.GaveUp] = field(default_factory=list)
    is_settled: bool = False
    """Whether its places are known: it is over, or was forfeited."""
    _replay: Json | None = field(default=None, repr=False)

    def replay(self, winners: list[int]) -> Json:
        """Made when first needed, since loading a room goes through all its matches."""
        if self._replay is None:
            started = self.started
            self._replay = make_replay(
                self.game,
                started.rules_version,
                self.options,
                self.seats,
                started.seed,
                [_input(each) for each in self.inputs],
                winners,
                material=started.material,
                deal=_pledged(self.deal) if self.deal else None,
                branch=started.branch,
            )
        return self._replay

    def proof(self, winners: list[int]) -> Json:
        return {
            "digest": self.replay(winners)["digest"],
            "seed": self.started.seed,
            "secret": self.deal.announced.secret if self.deal else None,
            "entropy": self.deal.entropy if self.deal else [],
        }


def _input(record: r.Played | r.GaveUp) -> Json:
    if isinstance(record, r.GaveUp):
        return {"seat": None, "action": None, "by": "player"}
    return {"seat": record.seat, "action": record.action, "by": record.by}


def _pledged(deal: Deal) -> Json:
    return {
        "commitment": deal.commitment,
        "pledges": deal.announced.pledges,
        "secret": deal.announced.secret,
        "entropy": deal.entropy,
    }
