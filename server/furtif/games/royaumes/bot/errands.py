"""The cards that must be resolved, in some order, before the ace. A set of them is a bit mask."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from furtif.games.royaumes.bot.appraisal import Appraisal, party_of
from furtif.games.royaumes.bot.results import results
from furtif.games.royaumes.packs.model import items_needed, meets_condition
from furtif.protocol.adventure import CardId, Condition, Encounter

_MOST_ERRANDS = 6
RESCUE = 1 << _MOST_ERRANDS + 1
"""Reaching a fallen ally, and so their items."""
NEVER = RESCUE << 1
"""Comes before a card whose condition nothing can meet any more."""


class Errands:
    """The errands of a party, who can count on what a standing ally carries."""

    def __init__(self, appraisal: Appraisal, placed: Collection[CardId]) -> None:
        self._appraisal, self._placed, view = appraisal, placed, appraisal.view
        self._team = party_of(view, view["heroes"])
        self._at_hand = party_of(view, [hero for hero in view["heroes"] if hero["hearts"]])
        self._seen: set[CardId] = set()
        self.bits: dict[CardId, tuple[int, int]] = {}
        """Each one's bit, and the bits that come before it. The ace is last."""
        self._add("ace", None)

    def _add(self, card_id: CardId, option: Condition | None) -> int:
        """Returns its bit, having first added the cards that give what it lacks.

        Each card is looked at once: a chain of cards that each need six items has billions of paths.
        """
        if card_id in self._seen:
            return self.bits.get(card_id, (0, 0))[0]
        self._seen.add(card_id)
        appraisal, after = self._appraisal, 0
        card = appraisal.cards[card_id]
        if not (card.otherwise.go_on or appraisal.is_passed(card_id)):
            after |= self._before(card_id, card)
        if option:
            after |= self._before(card_id, option)
        if len(self.bits) >= _MOST_ERRANDS and card_id != "ace":
            return after
        self.bits[card_id] = (1 << len(self.bits), after)
        return self.bits[card_id][0]

    def _before(self, card_id: CardId, condition: Condition) -> int:
        team, fallen = self._team, self._appraisal.fallen
        party = team if fallen and fallen["at"] == card_id else self._at_hand
        if meets_condition(condition, party):
            return 0
        if condition.needs_fragments > team.fragments or condition.needs_hero not in (None, *team.heroes):
            return NEVER
        after = RESCUE if condition.needs_hero not in (None, *party.heroes) else 0
        wanted = [[item] for item in items_needed(condition)]
        for any_of in (*wanted, condition.needs_one_of):
            if any_of and party.items.isdisjoint(any_of):
                after |= self._fetch(any_of, None) if team.items.isdisjoint(any_of) else RESCUE
        for choice in condition.needs_choice:
            after |= 0 if choice in team.remembered else self._fetch([], choice)
        if party.xp < condition.needs_xp:
            after |= RESCUE if team.xp >= condition.needs_xp else self._earn(condition.needs_xp - party.xp)
        return after

    def _fetch(self, items: Sequence[str], choice: str | None) -> int:
        """From a card that asks for nothing more if there is one, and from one on the map if there is one."""
        appraisal, held, givers = self._appraisal, self._team.items, []
        cards = [card for item in items for card in appraisal.worth.givers[item]] or [*appraisal.cards]
        if len(cards) == 1 and cards[0] in self.bits:
            return self.bits[cards[0]][0]
        for card_id, encounter, given in self._sources(cards):
            if (choice and getattr(encounter, "remember", None) == choice) or (
                items
                and "items" not in given
                and any(each.items.intersection(items) for each in results(encounter, held))
            ):
                is_option = encounter is not self._appraisal.cards[card_id]
                is_shut = not meets_condition(encounter, self._team)
                givers.append(
                    (is_shut, card_id not in self._placed, card_id, encounter if is_option else None)
                )
        if givers:
            _, _, card_id, option = min(givers, key=lambda giver: giver[:2])
            return self._add(card_id, option)
        return self._fetch_from_extras(items)

    def _fetch_from_extras(self, items: Sequence[str]) -> int:
        """What is kept for one hero, or for heroes who are apart."""
        for card_id, card in self._appraisal.cards.items():
            tile = self._appraisal.tiles.get(card_id, {})
            waiting = [hero for hero in self._team.heroes if hero not in tile.get("given_to", ())]
            extras = [getattr(card.for_hero, hero) for hero in waiting]
            if len(self._team.heroes) == 2 and "items" not in tile.get("given", ()):
                extras.append(card.apart)
            if any(each and {*each.items}.intersection(items) for each in extras):
                return self._add(card_id, None)
        return NEVER

    def _earn(self, xp: int) -> int:
        """The errands for so much XP. With too little in sight, the party picks up what it can."""
        after, held = 0, self._team.items
        sources = sorted(
            self._sources(self._appraisal.cards), key=lambda source: source[0] not in self._placed
        )
        for card_id, encounter, given in sources:
            gain = 0 if "xp" in given else min([each.xp for each in results(encounter, held)])
            if xp > 0 and gain and card_id not in self._seen and meets_condition(encounter, self._team):
                after, xp = after | self._add(card_id, None), xp - gain
        return after if xp <= 0 else NEVER

    def _sources(self, cards: Iterable[CardId]) -> Iterator[tuple[CardId, Encounter, Collection[str]]]:
        """Each card and each unsettled option, with what it will not give again."""
        appraisal = self._appraisal
        for card_id in cards:
            card = appraisal.cards[card_id]
            yield card_id, card, appraisal.tiles.get(card_id, {}).get("given", ())
            if card.choices and not appraisal.is_settled(card_id):
                yield from [(card_id, option, ()) for option in card.choices]
