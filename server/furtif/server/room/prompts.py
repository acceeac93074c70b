"""Prompt ids, and how an `act` is judged against them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from furtif.games.interface import Decision
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json


@dataclass(frozen=True, slots=True)
class Prompt:
    id: int
    seat: int
    decision: Decision

    def find(self, action: Json) -> Json | None:
        """The legal action that a client means."""
        meant = canonical(action)
        return next((legal for legal in self.decision.legal if legal == meant), None)


class Answer(NamedTuple):
    action: Json
    seq: int


class Prompts:
    """Ids count up from 1 for the life of the room, in an order that depends only on who is asked."""

    def __init__(self) -> None:
        self.open: dict[int, Prompt] = {}
        """By seat."""
        self._owners: list[str] = []
        self._answers: dict[int, Answer] = {}

    def follow(self, decisions: Mapping[int, Decision], owners: Sequence[str]) -> None:
        """Keep the prompts whose decision is still open, and number the new ones."""
        before, self.open = self.open, {}
        for seat in sorted(decisions):
            prompt = before.get(seat)
            if prompt is None or prompt.decision is not decisions[seat]:
                self._owners.append(owners[seat])
                prompt = Prompt(len(self._owners), seat, decisions[seat])
            self.open[seat] = prompt

    def remember(self, prompt_id: int, answer: Answer) -> None:
        """Note a player's own answer, to know it when it is sent again."""
        self._answers[prompt_id] = answer

    def judge(self, player: str, prompt_id: int, action: Json) -> Answer | tuple[Prompt, Json]:
        """The earlier answer that this repeats, or the open prompt and its legal action."""
        # Ownership comes first: any other reply would let a player probe a neighbour's commit.
        if not 0 < prompt_id <= len(self._owners) or self._owners[prompt_id - 1] != player:
            raise Refusal("unknown_prompt", "that prompt was never yours")
        answer = self._answers.get(prompt_id)
        if answer and answer.action == canonical(action):
            return answer
        prompt = next((each for each in self.open.values() if each.id == prompt_id), None)
        if prompt is None:
            raise Refusal("stale_prompt", "that prompt is closed")
        legal = prompt.find(action)
        if legal is None:
            raise Refusal("illegal_action", "that action is not in the prompt's legal list")
        return prompt, legal


def canonical(action: Json) -> Json | None:
    """An action with its lists sorted; None if it holds what no legal action does, such as true for 1."""
    result: Json = {}
    for key, value in action.items():
        kinds = {type(item) for item in value} if type(value) is list else {type(value)}
        if not (kinds <= {str} or kinds <= {int}):
            return None
        result[key] = sorted(value) if type(value) is list else value
    return result
