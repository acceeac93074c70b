"""Forfeits and called-off games, for any game: its rules know nothing of them."""

from collections.abc import Mapping
from copy import copy
from typing import Self

from furtif.games.interface import Decision, Game, Match, Step
from furtif.protocol.wire import Json


def uninterrupted(match: Match) -> Match:
    """The match as its game dealt it."""
    return match.inner if isinstance(match, Interrupted) else match


class Interrupted:
    """A `Match` around another, from its first forfeit or its calling off.

    A forfeited seat is still played, but cannot win: the match ends as soon as only one other seat can.
    """

    def __init__(self, game: Game, match: Match, seats: int) -> None:
        self.inner, self._game, self._seats = match, game, range(seats)
        self.winners: list[int] | None = None
        self.forfeits: tuple[int, ...] = ()

    @classmethod
    def around(cls, game: Game, match: Match, seats: int) -> Self:
        return match if isinstance(match, cls) else cls(game, match, seats)

    @property
    def decisions(self) -> Mapping[int, Decision]:
        return self.inner.decisions if self.winners is None else {}

    def contenders(self) -> list[int]:
        """The seats that can still win."""
        return [
            seat
            for seat in self._seats
            if seat not in self.forfeits and not self._game.is_out(self.inner, seat)
        ]

    def forfeit(self, seat: int) -> Step:
        self.forfeits += (seat,)
        self._end_if_decided([])
        return Step(())

    def call_off(self) -> Step:
        self.winners = []
        return Step(())

    def apply(self, seat: int, action: Json) -> Step:
        before, step = self.contenders(), self.inner.apply(seat, action)
        self._end_if_decided(before)
        return step

    def give_up(self) -> Step:
        before, step = self.contenders(), self.inner.give_up()
        self._end_if_decided(before)
        return step

    def public_view(self) -> Json:
        return self.inner.public_view()

    def private_view(self, seat: int | None) -> Json:
        return self.inner.private_view(seat)

    def explain(self, seat: int) -> Json:
        return self.inner.explain(seat)

    def copy(self) -> Self:
        twin = copy(self)
        twin.inner = self.inner.copy()
        return twin

    def _end_if_decided(self, before: list[int]) -> None:
        """If the rules give the win to a forfeited seat, the others that lasted longest share it."""
        contenders, by_the_rules = self.contenders(), self.inner.winners
        if by_the_rules is not None or len(contenders) < 2:
            self.winners = (
                [seat for seat in by_the_rules or () if seat not in self.forfeits] or contenders or before
            )
