"""Prompt ids, and how an `act` is judged against them."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from furtif.games.interface import Decision
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json

_LISTS_OF: tuple[set[type], ...] = ({str}, {int}, set())


@dataclass(slots=True)
class Prompt:
    id: int
    seat: int
    decision: Decision

    def find(self, action: Json) -> Json | None:
        """The legal action that a client means."""
        meant, legal = canonical(action), self.decision.legal
        return legal[legal.index(meant)] if meant in legal else None


class Prompts:
    """Ids count up from 1 for the life of the room, in an order that depends only on who is asked."""

    def __init__(self) -> None:
        self.open: dict[int, Prompt] = {}
        """By seat."""
        self._owners: list[str] = []
        self._seqs, self._marks = array("q"), array("q")
        """Of each prompt's answer, or 0. A room of bots has 100,000, so it keeps no object for each."""

    def follow(self, decisions: Mapping[int, Decision], owners: Sequence[str]) -> None:
        """Keep the prompts whose decision is still open, and number the new ones."""
        before, self.open = self.open, {}
        for seat in sorted(decisions):
            prompt = before.get(seat)
            if prompt is None or prompt.decision is not decisions[seat]:
                self._owners.append(owners[seat])
                self._seqs.append(0)
                self._marks.append(0)
                prompt = Prompt(len(self._owners), seat, decisions[seat])
            self.open[seat] = prompt

    def remember(self, prompt_id: int, action: Json, seq: int) -> None:
        """Note a player's own answer, to know it when it is sent again."""
        self._seqs[prompt_id - 1], self._marks[prompt_id - 1] = seq, _mark(action)

    def judge(self, player: str, prompt_id: int, action: Json) -> int | tuple[Prompt, Json]:
        """The `seq` of the earlier answer that this repeats, or the open prompt and its legal action."""
        # Ownership comes first: any other reply would let a player probe a neighbour's commit.
        if not 0 < prompt_id <= len(self._owners) or self._owners[prompt_id - 1] != player:
            raise Refusal("unknown_prompt", "that prompt was never yours")
        seq = self._seqs[prompt_id - 1]
        if seq and (meant := canonical(action)) and _mark(meant) == self._marks[prompt_id - 1]:
            return seq
        for prompt in self.open.values():
            if prompt.id == prompt_id:
                if (legal := prompt.find(action)) is None:
                    raise Refusal("illegal_action", "that action is not in the prompt's legal list")
                return prompt, legal
        raise Refusal("stale_prompt", "that prompt is closed")


def _mark(action: Json) -> int:
    return hash(repr(sorted(action.items())))


def canonical(action: Json) -> Json | None:
    """An action with its lists sorted; None if it holds what no legal action does, such as true for 1."""
    result: Json = {}
    for key, value in action.items():
        if type(value) is str or type(value) is int:
            result[key] = value
        elif type(value) is list and set(map(type, value)) in _LISTS_OF:
            result[key] = sorted(value)
        else:
            return None
    return result
