"""What the house bots decide. The slow ones think away from the room, and are not waited for long."""

from dataclasses import dataclass, field

from furtif.games.interface import Sight, prompt_of, view_of
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json, Level
from furtif.server.room import commands as controls
from furtif.server.room.effects import Caller, Question
from furtif.server.room.prompts import Prompt
from furtif.server.room.publisher import Stage

THINK_WITHIN = 0.2


@dataclass(slots=True)
class _Thought:
    ready_at: float
    """In room time: when it is given up on, until it comes."""
    action: Json | None = None
    is_awaited: bool = True
    callers: list[Caller] = field(default_factory=list)
    """Who asked for it as a hint."""


class Minds:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._thoughts: dict[int, _Thought] = {}
        """By prompt."""

    def start_thinking(self) -> None:
        """For each slow bot that has a new prompt."""
        table = self._stage.table
        for seat, prompt in table.prompts.open.items():
            if (level := table.seats[seat].bot) and level in table.game.slow_levels:
                self._think(prompt, level)

    def ready_at(self, prompt: Prompt) -> float:
        thought = self._thoughts.get(prompt.id)
        return thought.ready_at if thought else 0

    def action(self, prompt: Prompt, level: Level) -> Json:
        """What was thought out, or else what `level` plays at once."""
        table, thought = self._stage.table, self._thoughts.get(prompt.id)
        if thought and thought.action:
            return thought.action
        assert table.match
        seen = view_of(table.match, prompt.seat), prompt_of(table.match, prompt.seat)
        return table.game.choose(level, *seen, self._stage.rng, table.material)

    def hint(self, caller: Caller, request: q.Hint) -> None:
        table = self._stage.table
        prompt = table.prompts.open.get(controls.own_seat(table, caller))
        if table.options.is_rated or sum(not each.bot for each in table.seats.values()) > 1:
            raise Refusal("not_practice", "hints are for unrated games with no other player")
        if prompt is None or prompt.id != request.prompt:
            raise Refusal("stale_prompt", "that is not your open prompt")
        self._think(prompt, "hard").callers.append(caller)

    def take(self, prompt_id: int, action: Json | None) -> None:
        """None if no thinker had the time."""
        if thought := self._thoughts.get(prompt_id):
            thought.action, thought.is_awaited, thought.ready_at = action, False, 0

    def tidy(self) -> None:
        """Give the hints that are ready, and forget the prompts that have closed."""
        if not self._thoughts:
            return
        stage = self._stage
        prompts = {prompt.id: prompt for prompt in stage.table.prompts.open.values()}
        for prompt_id, thought in list(self._thoughts.items()):
            if prompt_id not in prompts:
                closed = Refusal("stale_prompt", "that prompt is closed")
                stage.outcome.mail += [caller.refused(closed) for caller in thought.callers]
                del self._thoughts[prompt_id]
            elif thought.callers and not thought.is_awaited:
                thought.action = self.action(prompts[prompt_id], "hard")
                stage.outcome.mail += [caller.ok(action=thought.action) for caller in thought.callers]
                thought.callers = []

    def take_waiting_callers(self) -> list[Caller]:
        thoughts, self._thoughts = self._thoughts, {}
        return [caller for thought in thoughts.values() for caller in thought.callers]

    def _think(self, prompt: Prompt, level: Level) -> _Thought:
        stage, table = self._stage, self._stage.table
        if prompt.id not in self._thoughts:
            assert table.match
            self._thoughts[prompt.id] = _Thought(stage.time.now + THINK_WITHIN)
            sight = Sight(
                view_of(table.match, prompt.seat),
                prompt_of(table.match, prompt.seat),
                [event.seen_by(prompt.seat) for event in table.chronicle.events or ()],
                table.chronicle.options,
                table.material,
            )
            stage.outcome.questions.append(
                Question(prompt.id, table.game.name, level, sight, stage.rng.getrandbits(64))
            )
        return self._thoughts[prompt.id]
