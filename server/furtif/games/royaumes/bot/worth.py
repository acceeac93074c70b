from collections.abc import Collection

from furtif.games.royaumes.packs.model import Pack, items_needed
from furtif.protocol.adventure import Gear, Rewards

_MET = 0.6
"""How often a card that is not needed gets visited."""
_LOSSES_A_CHAPTER = {"combat": 2.5, "trial": 2.5, "snow": 1.5, "travel": 1.5}
_HEALS_A_CHAPTER = 2.5


class Worth:
    """The value of items, bonuses and XP for the rest of an adventure, counted in hearts."""

    def __init__(self, pack: Pack, chapter: int) -> None:
        self._pack = pack
        self.chapters_left = len(pack.kingdoms) - chapter - 0.5
        self._items = {item: self.of_gear(gear) for item, gear in pack.items.items()}
        for index, kingdom in enumerate(pack.kingdoms[chapter:]):
            needed = kingdom.needed
            for card_id, card in kingdom.cards.items():
                # In this kingdom, the card may well have been passed by already.
                visits = (1.0 if card_id in needed else _MET) * (1.0 if index or card_id == "ace" else 0.6)
                for item, amount in card.helped_by.items():
                    self._items[item] += visits * amount
                if card_id not in needed or card.otherwise.go_on:
                    opened = 0 if card.otherwise.go_on else card.heal + card.xp + len(card.items)
                    for item in (*items_needed(card), *card.needs_one_of):
                        self._items[item] += visits * (card.otherwise.lose + opened)

    def of_gear(self, gear: Gear) -> float:
        a_chapter = gear.healing * _HEALS_A_CHAPTER + 0.3 * gear.max_hearts + 0.5 * gear.climbs
        for harm, losses in _LOSSES_A_CHAPTER.items():
            a_chapter += losses * getattr(gear.reduces, harm) + 0.85 * min(losses, getattr(gear.spares, harm))
        return a_chapter * self.chapters_left + gear.hearts

    def of_items(self, items: Collection[str]) -> float:
        return sum(self._items[item] for item in items)

    def of_xp(self, xp: int) -> float:
        """Of one more point, to a hero who has `xp`."""
        boxes = self._pack.boxes
        ahead = next((index for index, box in enumerate(boxes) if box.xp > xp), None)
        if ahead is None:
            return 0
        best = max(self.of_gear(self._pack.bonuses[bonus]) for bonus in boxes[ahead].choose)
        return best / (boxes[ahead].xp - (boxes[ahead - 1].xp if ahead else 0))

    def of_prizes(self, rewards: Rewards, given: Collection[str], held: set[str], a_point: float) -> float:
        """Items and XP only: the planner counts hearts itself."""
        items = 0 if "items" in given else self.of_items({*rewards.items} - held)
        return items + (0 if "xp" in given else rewards.xp * a_point)


_known: dict[tuple[int, int], Worth] = {}


def worth_in(pack: Pack, chapter: int) -> Worth:
    """Kept by the pack's identity, which holds since each `Worth` keeps its pack alive."""
    if (id(pack), chapter) not in _known:
        if len(_known) > 128:
            _known.clear()
        _known[id(pack), chapter] = Worth(pack, chapter)
    return _known[id(pack), chapter]
