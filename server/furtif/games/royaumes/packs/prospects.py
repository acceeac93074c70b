"""What a lone hero can count on having in a kingdom, whichever options they take and whatever they lose."""

from collections.abc import Iterator
from typing import NamedTuple

from furtif.games.royaumes.packs.model import (
    Pack,
    Party,
    has_condition,
    items_needed,
    meets_condition,
    settles,
)
from furtif.games.royaumes.packs.problems import Path
from furtif.protocol.adventure import AdventureCard, CardId, Encounter, HeroId, Option, Setbacks


class Loss(NamedTuple):
    """One way in which an item can go, other than a card's own `spends`."""

    item: str
    path: Path
    card: CardId | None
    """The card that takes it only once its own condition is met, and so cannot block itself."""
    is_final: bool = False
    """It comes with the fragment, so it matters only in later kingdoms."""


class Prospects:
    """One hero's way through a pack, a kingdom at a time: `enter`, look, then `leave`."""

    def __init__(self, pack: Pack, hero: HeroId) -> None:
        self._pack, self._hero = pack, hero
        self._items, self._xp, self._remembered = set(pack.start_items), 0, set[str]()
        self._alternatives: dict[tuple[int, CardId], list[set[str]]] = {}
        """For each choice that was met: what each way of settling it gives."""
        self.fragments = 0
        self._losses: list[Loss] = []
        self._earlier_losses: list[Loss] = []

    def enter(self) -> None:
        """Visits all but the ace, with the best of luck and the worst of the options."""
        cards = self._pack.kingdoms[self.fragments].cards
        self._losses = list(_losses(self._pack, self.fragments))
        left = [each for each in cards if each != "ace"]
        xp: dict[CardId, int] = {}
        before, xp_before = -1, self._xp
        # An option may open only after its card was first met, so cards are gone over until nothing changes.
        while (now := self._progress()) != before:
            before = now
            for id in filter(self.passes, left):
                xp[id] = max(xp.get(id, 0), self._take(id, cards[id]))
                self._xp = xp_before + sum(xp.values())

    def leave(self) -> None:
        kingdom = self._pack.kingdoms[self.fragments]
        ace = kingdom.cards["ace"]
        spent = {item for card in kingdom.needed for item in kingdom.cards[card].spends}
        self._earlier_losses += [each for each in self._losses if each.item in self._items]
        gone = spent | {each.item for each in self._losses}
        self._items -= gone
        for gift in (each for gifts in self._alternatives.values() for each in gifts):
            gift -= gone
        self._xp += ace.xp + 1
        self._take("ace", ace)
        self._items.update(item for each in (*ace.luck, ace.apart) if each for item in each.items)
        self.fragments += 1

    def passes(self, id: CardId) -> bool:
        card = self._pack.kingdoms[self.fragments].cards[id]
        return card.otherwise.go_on or meets_condition(card, self.party_on(id))

    def party_on(self, id: CardId) -> Party:
        unsafe = {each.item for each in self._losses if each.card != id and not each.is_final}
        items, card = self._items - unsafe, self._pack.kingdoms[self.fragments].cards[id]
        any_of = {*card.needs_one_of} - unsafe - {*items_needed(card)}
        if any(all(gift & any_of for gift in gifts) for gifts in self._alternatives.values()):
            items |= any_of
        return Party(items, self._xp, self.fragments, self._remembered, [self._hero])

    def losses_of(self, item: str, id: CardId) -> list[Loss]:
        """How a hero who had the item may come to this card without it."""
        if item not in self._items:
            return [each for each in self._earlier_losses if each.item == item]
        return [each for each in self._losses if each.item == item and each.card != id and not each.is_final]

    def _progress(self) -> int:
        return len(self._items) + self._xp + len(self._remembered) + len(self._alternatives)

    def _take(self, id: CardId, card: AdventureCard) -> int:
        """Returns the card's XP."""
        # A card gives items once, so only those that come with every such outcome can be counted on.
        gifts = [{*card.items, *outcome.items} for outcome in card.luck if card.items or outcome.items]
        self._items.update(set.intersection(*gifts) if gifts else card.items)
        xp = card.xp + max((outcome.xp for outcome in card.luck), default=0)
        if own := getattr(card.for_hero, self._hero):
            self._items.update(own.items)
            xp += own.xp
        options = [each for each in card.choices if settles(each) and each.needs_hero in (None, self._hero)]
        if any(meets_condition(each, self.party_on(id)) for each in options):
            self._alternatives[self.fragments, id] = gifts = list(map(_sure_items, options))
            self._items.update(set.intersection(*gifts))
            if len(marks := {each.remember for each in options}) == 1:
                self._remembered.update(filter(None, marks))
            xp += min(each.xp + min((luck.xp for luck in each.luck), default=0) for each in options)
        return xp


def always_sends_away(card: AdventureCard) -> str | None:
    """The key by which a card never lets those who meet its condition stay, if it has one."""
    if card.to_start or (card.luck and all(each.to_start for each in card.luck)):
        return "to_start" if card.to_start else "luck"
    is_asked = any(not has_condition(each) for each in card.choices)
    return "choices" if is_asked and all(_turns_back(each) for each in card.choices) else None


def is_wall(card: AdventureCard) -> str | None:
    """The key by which a card can keep sending back a hero who has nothing, if it has one."""
    if card.otherwise.back or card.otherwise.to_start:
        return "otherwise"
    free = [each for each in card.choices if not has_condition(each)]
    return always_sends_away(card.model_copy(update={"choices": free}))


def _turns_back(option: Option) -> bool:
    sends_away = option.back or option.to_start or (option.luck and all(e.to_start for e in option.luck))
    return bool(sends_away) and not settles(option)


def _sure_items(option: Option) -> set[str]:
    """An option is taken once, so its luck is not drawn again."""
    lucky = [set(each.items) for each in option.luck]
    return {*option.items, *(set.intersection(*lucky) if lucky else ())}


def _losses(pack: Pack, chapter: int) -> Iterator[Loss]:
    yield from (Loss(id, ("items", id, "use"), None) for id, item in pack.items.items() if item.use)
    for id, card in pack.kingdoms[chapter].cards.items():
        at: Path = (pack.kingdom_ids[chapter], "cards", id)
        for item in card.otherwise.lose_items:
            # Whoever fails a condition that asks for this item alone has none to lose.
            if not meets_condition(card, Party({item}, 0, heroes=())):
                yield Loss(item, (*at, "otherwise", "lose_items"), None)
        encounters: list[tuple[Path, Encounter]] = [(at, card)]
        encounters += [((*at, "choices", n), each) for n, each in enumerate(card.choices)]
        for path, encounter in encounters:
            goes_back = encounter.to_start or getattr(encounter, "back", False)
            parts: list[tuple[Path, Setbacks]] = [(path, encounter)]
            parts += [((*path, "luck", n), each) for n, each in enumerate(encounter.luck)]
            for place, part in parts:
                is_final = id == "ace" and not (goes_back or part.to_start)
                yield from (Loss(item, (*place, "lose_items"), id, is_final) for item in part.lose_items)
            for item in () if encounter is card else encounter.spends:
                yield Loss(item, (*path, "spends"), id, id == "ace" and not goes_back)
