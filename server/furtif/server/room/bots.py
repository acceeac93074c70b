"""What the house bots decide. The slow ones think in another process, within a deadline."""

from dataclasses import dataclass, field

from furtif.games.interface import Observation, prompt_of, view_of
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json, Level
from furtif.server.room import records as r
from furtif.server.room.effects import BotJob, Caller
from furtif.server.room.prompts import Prompt
from furtif.server.room.publisher import Publisher


@dataclass(slots=True)
class _Thought:
    ready_at: float
    """In room time: when it is given up on, until it comes."""
    action: Json | None = None
    is_awaited: bool = True
    callers: list[Caller] = field(default_factory=list)
    """Who asked for it as a hint."""


class HouseBots:
    """A room's house bots, and its hints."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self._thoughts: dict[int, _Thought] = {}
        """By prompt."""

    def start_thinking(self, now: float) -> None:
        """For each new prompt that a slow level must answer: a bot's, a stand-in's, or one out of time."""
        state, timings = self._publisher.state, self._publisher.timings
        for seat, prompt in state.prompts.open.items():
            occupant = state.seats[seat]
            if (level := occupant.bot or "normal") in state.game.slow_levels and (
                occupant.bot or occupant.stand_in or timings[prompt.id].due(bot=False) <= now
            ):
                self._think(prompt, level)

    def ready_at(self, prompt: Prompt) -> float:
        """Until when the house's answer to a prompt waits for a thought."""
        state, thought = self._publisher.state, self._thoughts.get(prompt.id)
        if thought and (state.seats[prompt.seat].bot or "normal") in state.game.slow_levels:
            return thought.ready_at
        return 0

    def action(self, prompt: Prompt, level: Level) -> Json:
        """What was thought out, or else what `level` plays at once."""
        state, thought = self._publisher.state, self._thoughts.get(prompt.id)
        if thought and thought.action:
            return thought.action
        assert state.match
        self._note_a_fallback(prompt)
        seen = view_of(state.match, prompt.seat), prompt_of(state.match, prompt.seat)
        return state.game.choose_quickly(level, *seen, self._publisher.rng, state.material)

    def hint(self, caller: Caller, request: q.Hint) -> None:
        state = self._publisher.state
        prompt = state.prompts.open.get(state.people()[caller.player])
        if state.options.is_rated or sum(not each.bot for each in state.seats.values()) > 1:
            raise Refusal("not_practice", "hints are for unrated games with no other player")
        if prompt is None or prompt.id != request.prompt:
            raise Refusal("stale_prompt", "that is not your open prompt")
        self._think(prompt, "hard").callers.append(caller)

    def take(self, prompt_id: int, action: Json | None) -> None:
        """The answer to a `BotJob`. None if no worker had the time."""
        if thought := self._thoughts.get(prompt_id):
            thought.action, thought.is_awaited, thought.ready_at = action, False, 0

    def tidy(self) -> None:
        """Give the hints that are ready, and forget the prompts that have closed."""
        if not self._thoughts:
            return
        publisher = self._publisher
        prompts = {prompt.id: prompt for prompt in publisher.state.prompts.open.values()}
        for prompt_id, thought in list(self._thoughts.items()):
            if prompt_id not in prompts:
                closed = Refusal("stale_prompt", "that prompt is closed")
                publisher.send(*(caller.refused(closed) for caller in thought.callers))
                del self._thoughts[prompt_id]
            elif thought.callers and not thought.is_awaited:
                thought.action = self.action(prompts[prompt_id], "hard")
                publisher.send(*(caller.ok(action=thought.action) for caller in thought.callers))
                thought.callers = []

    def take_waiting_callers(self) -> list[Caller]:
        thoughts, self._thoughts = self._thoughts, {}
        return [caller for thought in thoughts.values() for caller in thought.callers]

    def _note_a_fallback(self, prompt: Prompt) -> None:
        """Where there is no choice, a slow level plays as well without thinking."""
        state = self._publisher.state
        occupant = state.seats[prompt.seat]
        is_weakened = occupant.bot in state.game.slow_levels and len(prompt.decision.legal) > 1
        if is_weakened and state.awaits_rating and not occupant.fell_back:
            self._publisher.record(r.FellBack(prompt.seat))

    def _think(self, prompt: Prompt, level: Level) -> _Thought:
        publisher, state = self._publisher, self._publisher.state
        if prompt.id not in self._thoughts:
            assert state.match
            game, seed = state.game, publisher.rng.getrandbits(64)
            self._thoughts[prompt.id] = _Thought(publisher.time.now + game.think_within)
            events = state.match_log.events if game.thinks_from_events else None
            observation = Observation(
                view_of(state.match, prompt.seat),
                prompt_of(state.match, prompt.seat),
                [event.seen_by(prompt.seat) for event in events or ()],
                state.match_log.options,
                state.material,
            )
            publisher.effects.bot_jobs.append(
                BotJob(prompt.id, type(game), level, observation, seed, game.think_within)
            )
        return self._thoughts[prompt.id]
