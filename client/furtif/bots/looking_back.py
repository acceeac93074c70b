"""A seat's decisions in a replay: what it was asked at each, and the notes that its bot left there."""

from collections.abc import Iterable
from dataclasses import dataclass

from furtif.bots.notes import Note
from furtif.games import GAMES, replaying
from furtif.games.interface import Decision, Observation, prompt_of, view_of
from furtif.protocol.replay import Replay
from furtif.protocol.wire import Json


@dataclass(slots=True)
class PastDecision:
    steps: range
    """Those at which it was open. It is several while other seats commit."""
    heard_at_first: int
    """How many events the seat had seen at the first of them."""
    observation: Observation
    """At the last."""
    played: Json | None
    """None if the seat did not get to play, as when it lost a quick fight."""
    note: Note | None = None

    @property
    def step(self) -> int:
        return self.steps[-1]


def decisions_of(replay: Replay, seat: int, notes: Iterable[Note] = ()) -> list[PastDecision]:
    past: list[PastDecision] = []
    events: list[Json] = []
    was_open: Decision | None = None
    for step, (match, happened) in enumerate(replaying.steps(GAMES, replay)):
        if new := [each.seen_by(seat) for each in happened if each.public["type"] != "timeout"]:
            events = events + new  # a new list, since the earlier decisions keep theirs
        if decision := match.decisions.get(seat):
            opened = past.pop() if decision is was_open else None
            first, heard = (opened.steps[0], opened.heard_at_first) if opened else (step, len(events))
            prompt = {"id": step + 1, **prompt_of(match, seat), "ms_left": None, "starts_in": 0}
            observation = Observation(view_of(match, seat), prompt, events, replay.options)
            given = replay.inputs[step]
            played = given.action if given.seat == seat and given.action in decision.legal else None
            past.append(PastDecision(range(first, step + 1), heard, observation, played))
        was_open = decision
    _attach(notes, past)
    return past


def _attach(notes: Iterable[Note], past: list[PastDecision]) -> None:
    """On a server a bot may miss a decision, or be asked one twice."""
    at = 0
    for note in notes:
        fitting = [
            index
            for index, each in enumerate(past[at:], at)
            if each.observation.prompt["kind"] == note.kind
            and each.heard_at_first <= note.heard <= len(each.observation.events)
        ]
        if not fitting:
            continue
        at = next((index for index in fitting if past[index].note is None), fitting[-1])
        if earlier := past[at].note:
            seed, fault = earlier.seed if note.seed is None else note.seed, note.fault or earlier.fault
            note = note._replace(seed=seed, printed=earlier.printed + note.printed, fault=fault)
        past[at].note = note
