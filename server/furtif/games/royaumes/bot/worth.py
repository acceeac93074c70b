"""What things are worth for the rest of an adventure, counted in hearts."""

import math
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from furtif.games.royaumes.bot.results import results
from furtif.games.royaumes.packs.model import Pack, has_condition, items_given
from furtif.protocol.adventure import AdventureCard, CardId, Encounter, Gear

_MET = 0.6
"""How often a card that is not needed gets visited."""
_NOT_YET_PASSED_BY = 0.6
_OPTION_TAKEN = 0.6
_ONE_MORE_OPTION = 0.5
"""An option that is no better than the others on average is better sometimes."""
_LOSSES_A_CHAPTER = {"combat": 2.5, "trial": 2.5, "travel": 1.5}
_LOSSES_A_SNOWY_CARD = 0.75
_HEALS_A_CHAPTER = 2.5
_A_TUNNEL = 1.5
_AN_ITEM = 1.5
_REPLACEABLE = 0.65
"""Of an item that another card of the kingdom can still give."""


class _Use(NamedTuple):
    """One place where an item, or a remembered choice, would serve."""

    gain: float
    chance: float
    card: CardId | None
    """None in a later kingdom."""
    spends: bool = False


def of_hearts(to_spare: float) -> float:
    """Of having so many hearts more than the chapter will take. The fewer they are, the more each counts."""
    return 0.55 * to_spare - 6.4 * math.exp(-max(-4, to_spare) / 4) + 4.35 * min(0, to_spare + 4)


class Worth:
    """The value of items, bonuses, XP and remembered choices, from one chapter on."""

    def __init__(self, pack: Pack, chapter: int) -> None:
        self._pack, self._kingdoms = pack, pack.kingdoms[chapter:]
        self._snows = [
            _LOSSES_A_SNOWY_CARD * sum([card.snow for card in kingdom.cards.values()])
            for kingdom in self._kingdoms
        ]
        self._points: dict[int, float] = {}

    def of_gear(self, gear: Gear, left: float = 0.5) -> float:
        """Of its powers, with this much `left` of the chapter."""
        a_chapter = gear.healing * _HEALS_A_CHAPTER + 0.3 * gear.max_hearts + 0.5 * gear.climbs
        for harm, losses in _LOSSES_A_CHAPTER.items():
            a_chapter += losses * getattr(gear.reduces, harm) + 0.85 * min(losses, getattr(gear.spares, harm))
        snows = [left * self._snows[0], *self._snows[1:]]
        warmth = sum([each if gear.reduces.snow else 0.85 * min(each, gear.spares.snow) for each in snows])
        return a_chapter * (len(self._kingdoms) - 1 + left) + warmth + gear.hearts

    def of_item(self, item: str, left: float, done_with: Collection[CardId]) -> float:
        """It can be kept or spent, and spent only once: on the best occasion that comes."""
        gear = self._pack.items[item]
        kept, spent, unspent = self.of_gear(gear, left), 0.0, 1.0
        itself = gear.use.heal + _A_TUNNEL * gear.use.tunnel if gear.use else 0
        for use in self._uses[0][item]:
            if use.card in done_with:
                continue
            if not use.spends:
                kept += use.chance * use.gain
            elif use.gain > itself:
                spent += unspent * use.chance * use.gain
                unspent *= 1 - use.chance
        spent += unspent * itself
        is_replaceable = not gear.use and any(card not in done_with for card in self.givers[item])
        return (max(kept, spent) + 0.3 * min(kept, spent)) * (_REPLACEABLE if is_replaceable else 1)

    def of_remembering(self, choice: str, done_with: Collection[CardId]) -> float:
        return sum([use.chance * use.gain for use in self._uses[1][choice] if use.card not in done_with])

    def of_xp(self, xp: int) -> float:
        """Of one more point, to a hero who has `xp`."""
        if xp not in self._points:
            boxes, self._points[xp] = self._pack.boxes, 0
            ahead = next((index for index, box in enumerate(boxes) if box.xp > xp), None)
            if ahead is not None:
                best = max(self.of_gear(self._pack.bonuses[bonus]) for bonus in boxes[ahead].choose)
                self._points[xp] = best / (boxes[ahead].xp - (boxes[ahead - 1].xp if ahead else 0))
        return self._points[xp]

    @cached_property
    def givers(self) -> dict[str, list[CardId]]:
        """By item, the cards of this kingdom that can give it."""
        givers: dict[str, list[CardId]] = defaultdict(list)
        for card_id, card in self._kingdoms[0].cards.items():
            for item in set(items_given(card)):
                givers[item].append(card_id)
        return givers

    @cached_property
    def _uses(self) -> tuple[dict[str, list[_Use]], dict[str, list[_Use]]]:
        """By item, the best first; and by remembered choice."""
        items: dict[str, list[_Use]] = defaultdict(list)
        choices: dict[str, list[_Use]] = defaultdict(list)
        for later, kingdom in enumerate(self._kingdoms):
            for card_id, card in kingdom.cards.items():
                is_needed, where = card_id in kingdom.needed, None if later else card_id
                chance = 1.0 if is_needed else _MET if later else _MET * _NOT_YET_PASSED_BY
                for encounter, gain in _gains_of_opening(card, is_needed):
                    taken = chance if encounter is card else chance * _OPTION_TAKEN
                    for item, amount in encounter.helped_by.items():
                        items[item].append(_Use(amount, taken, where))
                    for item in (*encounter.needs, *encounter.needs_one_of, *encounter.spends):
                        items[item].append(_Use(gain, chance, where, item in encounter.spends))
                    for choice in encounter.needs_choice:
                        choices[choice].append(_Use(gain, chance, where))
        for uses in items.values():
            uses.sort(key=lambda use: -use.gain)
        return items, choices


def _gains_of_opening(card: AdventureCard, is_needed: bool) -> list[tuple[Encounter, float]]:
    """What meeting its condition gains, for a card and for each option. Errands account for needed cards."""
    gains = [_rough_gain(option) for option in card.choices]
    anyway = max([g for g, each in zip(gains, card.choices, strict=True) if not has_condition(each)] or [0])
    if card.otherwise.go_on:
        opened = float(card.otherwise.lose)
    else:
        opened = 0 if is_needed else card.otherwise.lose + max(0, _rough_gain(card) + anyway)
    options = [max(0, gain - anyway + _ONE_MORE_OPTION) for gain in gains]
    return [(card, opened), *zip(card.choices, options, strict=True)]


def _rough_gain(encounter: Encounter) -> float:
    gains = [
        each.heal + each.xp + _AN_ITEM * (len(each.items) - len(each.lost)) - each.combat - each.trial
        for each in results(encounter, set())
    ]
    return sum(gains) / len(gains)


_known: dict[tuple[int, int], Worth] = {}


def worth_in(pack: Pack, chapter: int) -> Worth:
    """Kept by the pack's identity, which holds since each `Worth` keeps its pack alive."""
    if (id(pack), chapter) not in _known:
        if len(_known) > 128:
            _known.clear()
        _known[id(pack), chapter] = Worth(pack, chapter)
    return _known[id(pack), chapter]
