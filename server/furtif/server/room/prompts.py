"""Prompt ids, and how an `act` is judged against them."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from furtif.games.interface import Decision, encode_action
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json


@dataclass(slots=True)
class Prompt:
    """An open decision, with the id that a client answers it by."""

    id: int
    seat: int
    decision: Decision


class Prompts:
    """A room's prompts. Ids count up from 1 for its life, in an order that depends only on who is asked."""

    def __init__(self) -> None:
        self.open: dict[int, Prompt] = {}
        """By seat."""
        self._owners: list[str] = []
        self._seqs, self._hashes = array("q"), array("q")
        """Of each prompt's answer, or 0. A room of bots has 100,000, so it keeps no object for each."""

    def follow(self, decisions: Mapping[int, Decision], owners: Sequence[str]) -> None:
        """Keep the prompts whose decision is still open, and number the new ones."""
        before, self.open = self.open, {}
        for seat in sorted(decisions):
            prompt = before.get(seat)
            if prompt is None or prompt.decision is not decisions[seat]:
                self._owners.append(owners[seat])
                self._seqs.append(0)
                self._hashes.append(0)
                prompt = Prompt(len(self._owners), seat, decisions[seat])
            self.open[seat] = prompt

    def hand_over(self, seat: int, player: str) -> None:
        """Only its open prompt: an `act` sent again to an earlier one would tell what was played."""
        if prompt := self.open.get(seat):
            self._owners[prompt.id - 1] = player

    def remember(self, prompt_id: int, action: Json, seq: int) -> None:
        """Note a player's own answer, to know it when it is sent again."""
        self._seqs[prompt_id - 1], self._hashes[prompt_id - 1] = seq, hash(encode_action(action))

    def judge(self, player: str, prompt_id: int, action: Json) -> int | tuple[Prompt, Json]:
        """The `seq` of the earlier answer that this repeats, or the open prompt and its legal action."""
        # Ownership comes first: any other reply would let a player probe a neighbour's commit.
        if not 0 < prompt_id <= len(self._owners) or self._owners[prompt_id - 1] != player:
            raise Refusal("unknown_prompt", "that prompt was never yours")
        seq, meant = self._seqs[prompt_id - 1], {key: _sorted(value) for key, value in action.items()}
        if seq and hash(encode_action(meant)) == self._hashes[prompt_id - 1]:
            return seq
        for prompt in self.open.values():
            if prompt.id == prompt_id:
                if (legal := prompt.decision.find(meant)) is None:
                    raise Refusal("illegal_action", "that action is not in the prompt's legal list")
                return prompt, legal
        raise Refusal("stale_prompt", "that prompt is closed")


def _sorted(value: object) -> object:
    """The order of a list in an action means nothing. A list that cannot be sorted is in no legal action."""
    try:
        return sorted(value) if type(value) is list else value
    except TypeError:
        return value
