"""What is kept of one match, to be checked and played again: its deal, and its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from furtif.games.interface import Event, Step
from furtif.protocol.deals import hash_of, seed_of
from furtif.protocol.events import CallOffCause
from furtif.protocol.replay import make_replay
from furtif.protocol.wire import Json
from furtif.server.room import records as r
from furtif.server.room.story import Story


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
    story: Story
    is_rated: bool
    inputs: list[r.Input] = field(default_factory=list)
    forfeits: list[int] = field(default_factory=list)
    called_off: CallOffCause | None = None
    is_settled: bool = False
    """Whether its places are known: it is over, or the first release has rated it when a player left."""
    _replay: Json | None = field(default=None, repr=False)

    @property
    def is_past_its_branch(self) -> bool:
        """Whether the next input is this room's own, and not from the replay that it plays on from."""
        return len(self.inputs) >= (self.started.branch or 0)

    def drop_answer(self, prompt: int) -> None:
        """Forget an input that was taken back. It is among the last few."""
        for place in reversed(range(len(self.inputs))):
            if isinstance(given := self.inputs[place], r.Played) and given.prompt == prompt:
                del self.inputs[place]
                return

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

    def result(self, winners: list[int]) -> Json:
        result: Json = {"winners": winners}
        if self.forfeits:
            result["forfeits"] = self.forfeits
        if self.called_off:
            result["called_off"] = self.called_off
        return result

    def proof(self, winners: list[int]) -> Json:
        return {
            "digest": self.replay(winners)["digest"],
            "seed": self.started.seed,
            "secret": self.deal.announced.secret if self.deal else None,
            "entropy": self.deal.entropy if self.deal else [],
        }


def _input(record: r.Input) -> Json:
    if isinstance(record, r.GaveUp):
        return {"seat": None, "action": None, "by": "player"}
    if isinstance(record, r.Forfeited | r.CalledOff):
        by = "forfeit" if isinstance(record, r.Forfeited) else "called_off"
        return {"seat": record.seat, "action": {"why": record.why}, "by": by}
    return {"seat": record.seat, "action": record.action, "by": record.by}


def _pledged(deal: Deal) -> Json:
    return {
        "commitment": deal.commitment,
        "pledges": deal.announced.pledges,
        "secret": deal.announced.secret,
        "entropy": deal.entropy,
    }


def events_of(record: r.Record, step: Step) -> Sequence[Event]:
    """The step's events, after the one that the room adds, if any."""
    if isinstance(record, r.Played):
        is_late = record.by == "timeout"
        return [Event({"type": "timeout", "seat": record.seat}), *step.events] if is_late else step.events
    if isinstance(record, r.Forfeited | r.CalledOff):
        return [Event({"type": _input(record)["by"], "seat": record.seat, "why": record.why})]
    return step.events
