"""Adds up what blows would take from the heroes, as `hearts` would deal them, and changes nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from furtif.games.royaumes import hearts
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import Harm
from furtif.protocol.wire import Json

Defences = Callable[[int, Harm], hearts.Defence]
_BOTH = 2
"""The payer of what the heroes will be asked to split. The other payers are the heroes, 0 and 1."""


@dataclass(slots=True)
class Bill:
    """What one course of events takes. A blow counts in full, even past a hero's last heart."""

    _state: State
    _defences: Defences
    _left: list[int]
    """Each hero's hearts."""
    _used: dict[tuple[int, Harm], int] = field(default_factory=dict)
    _is_to_split: bool = False
    """Once a split is to be asked, who pays what follows depends on its answer."""
    lost: list[int] = field(default_factory=lambda: [0, 0, 0])
    spared: list[int] = field(default_factory=lambda: [0, 0, 0])
    fatal: bool = False

    def standing(self, heroes: Iterable[int]) -> list[int]:
        return [who for who in heroes if self._left[who] > 0]

    def hurt(self, who: int, harm: Harm, amount: int) -> None:
        if amount and self._left[who] > 0:
            self._take(who, who, harm, self._defence(who, harm), amount)

    def share(self, bearers: Sequence[int], harm: Harm, amount: int) -> None:
        if not (amount and bearers):
            return
        first, second = bearers[0], bearers[-1]
        if first == second or min(self._left) <= 0:
            self.hurt(first if self._left[first] > 0 else second, harm, amount)
        else:
            me, ally = self._defence(first, harm), self._defence(second, harm)
            self._is_to_split = self._is_to_split or len(hearts.splits(self._state, me, ally, amount)) > 1
            own = hearts.cheapest_split(me, ally, amount)
            for who, defence, part in ((first, me, own), (second, ally, amount - own)):
                self._take(_BOTH if self._is_to_split else who, who, harm, defence, part)

    def after_each(self, bearers: Sequence[int], damages: Iterable[tuple[int, int]]) -> list["Bill"]:
        """One bill for each pair of combat and trial damage."""
        bills = []
        for combat, trial in set(damages):
            so_far = self._left[:], self._used.copy(), self._is_to_split, self.lost[:], self.spared[:]
            bill = Bill(self._state, self._defences, *so_far, self.fatal)
            bill.share(bearers, "combat", combat)
            bill.share(bearers, "trial", trial)
            bills.append(bill)
        return bills

    def _defence(self, who: int, harm: Harm) -> hearts.Defence:
        _, reduces, spares = self._defences(who, harm)
        return hearts.Defence(self._left[who], reduces, spares - self._used.get((who, harm), 0))

    def _take(self, payer: int, who: int, harm: Harm, defence: hearts.Defence, amount: int) -> None:
        spared, lost = defence.against(amount)
        self._left[who] -= lost
        self._used[who, harm] = self._used.get((who, harm), 0) + spared
        self.lost[payer] += lost
        self.spared[payer] += spared
        self.fatal |= self._left[who] <= 0


def price(bills: Sequence[Bill], shared: bool, blocked: bool = False) -> Json:
    """The `Cost` of an action that ends in one of these bills."""
    totals = [sum(bill.lost) for bill in bills]
    lost, spared = (
        zip(*[bill.lost for bill in bills], strict=True),
        zip(*[bill.spared for bill in bills], strict=True),
    )
    return {
        "least": min(totals),
        "most": max(totals),
        "ally": 0,
        "fatal": any(bill.fatal for bill in bills),
        "blocked": blocked,
        "shared": shared,
        "pays": [
            {"hero": payer, "least": min(losses), "most": max(losses), "spares": max(spares)}
            for payer, losses, spares in zip((0, 1, None), lost, spared, strict=True)
            if any(losses) or any(spares)
        ],
    }
