"""What each card of the kingdom would do to a party as it now is, and which option it would take there."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from furtif.games.royaumes.bot.results import Result, results
from furtif.games.royaumes.bot.worth import of_hearts, worth_in
from furtif.games.royaumes.packs.model import Pack, Party, meets_condition
from furtif.protocol.adventure import CardId, Encounter, Option, Rewards
from furtif.protocol.wire import Json

_WANTED = 20.0
"""Of what the ace depends on."""
_FALLING = 25.0
_TURNING_BACK = 3.0
_SENT_TO_START = 1.5
_A_SPARE = 0.5


class Visit(NamedTuple):
    """What one arrival does, on average unless it says otherwise."""

    snow: int = 0
    combat: float = 0
    trial: float = 0
    lucky: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Combat, trial, healing and XP with the best of luck."""
    unlucky: tuple[int, int, int, int] = (0, 0, 0, 0)
    again: tuple[float, float] = (0, 0)
    """Combat and trial once its choice is settled."""
    heal: float = 0
    prize: float = 0
    penalty: int = 0
    is_open: bool = True
    go_on: bool = False
    back: bool = False
    """A failed condition sends the party away."""
    to_start: bool = False
    """So does the card itself, to card 0."""
    can_decline: bool = False
    """One of its options costs nothing, and lets the party go on."""


def party_of(view: Json, heroes: Sequence[Json]) -> Party:
    items, xp = {item for hero in heroes for item in hero["items"]}, max(hero["xp"] for hero in heroes)
    return Party(items, xp, view["fragments"], view["remembered"], [hero["id"] for hero in heroes])


class Appraisal:
    """The cards as one hero, or two who stay together, would meet them.

    One that is `thrifty` looks only at hearts and at what the ace depends on, which is far less work.
    """

    def __init__(self, pack: Pack, view: Json, heroes: Sequence[Json], thrifty: bool = False) -> None:
        self.pack, self.view, self.heroes, self.thrifty = pack, view, heroes, thrifty
        self.kingdom = pack.kingdoms[view["fragments"]]
        self.cards = self.kingdom.cards
        self.tiles: dict[CardId, Json] = {tile["id"]: tile for tile in view["tiles"]}
        self.party = party_of(view, heroes)
        self.fallen: Json | None = next((hero for hero in view["heroes"] if not hero["hearts"]), None)
        self.gear = [pack.gear[each] for hero in heroes for each in (*hero["items"], *hero["bonuses"])]
        # Two can share all their hearts, but both must reach the ace with one.
        self.hearts: int = sum(hero["hearts"] for hero in heroes) - (len(heroes) - 1)
        self.max_hearts: int = sum(hero["max_hearts"] for hero in heroes) - (len(heroes) - 1)
        self.carried = sum([gear.use.heal for gear in self.gear if gear.use])
        """Hearts that its items can give."""
        self.spares = tuple(
            sum(hero["spared"].get(harm, 0) for hero in heroes)
            for harm in ("travel", "snow", "combat", "trial")
        )
        self._less_combat = sum([gear.reduces.combat for gear in self.gear])
        self._less_trial = sum([gear.reduces.trial for gear in self.gear])
        self._is_warm = any(gear.reduces.snow for gear in self.gear)
        self._healing = max([gear.healing for gear in self.gear], default=0)
        self.worth = worth_in(pack, view["fragments"])
        self._visits: dict[CardId, Visit] = {}
        self._items: dict[tuple[str, CardId], float] = {}

    def is_passed(self, card_id: CardId) -> bool:
        return card_id in self.tiles and self.tiles[card_id]["passed"]

    def is_settled(self, card_id: CardId) -> bool:
        return card_id in self.tiles and self.tiles[card_id].get("chosen") is not None

    def options(self, card_id: CardId) -> list[Option]:
        """Those that the card would offer."""
        choices, party = self.cards[card_id].choices, self._party_on(card_id)
        return [] if self.is_settled(card_id) else [each for each in choices if meets_condition(each, party)]

    def least_damage(self, card_id: CardId) -> int:
        """Of the card's safest option, at worst."""
        return min(map(self._worst_damage, self.options(card_id)), default=0)

    def due_damage(self, card_id: CardId) -> int:
        """Likewise, of those that give what the ace depends on, if any does."""
        options = self.options(card_id)
        return min(map(self._worst_damage, self.giving(options) or options), default=0)

    def worth_of_option(self, card_id: CardId, option: Option, hearts: float) -> float:
        """To the party once it is on the card, with so many hearts."""
        total, to_spare = 0.0, self.carried - self._still_to_pay(card_id)
        outcomes, spares = results(option, self.party.items), self.spares
        for each in outcomes:
            combat, trial = max(0, each.combat - self._less_combat), max(0, each.trial - self._less_trial)
            spared = min(combat, spares[2]) + min(trial, spares[3])
            left = hearts - combat - trial + spared
            if left <= 0:
                total += of_hearts(to_spare + left) - _FALLING
                continue
            left = min(self.max_hearts, left + (each.heal and each.heal + self._healing))
            total += of_hearts(to_spare + left) - _A_SPARE * spared + self._prize(card_id, each, ())
            total += self._of_settling(card_id, option) + _WANTED * self._gives_wanted(option, each)
            total -= _SENT_TO_START * each.to_start
        return total / len(outcomes) - _TURNING_BACK * option.back

    def visit(self, card_id: CardId) -> Visit:
        if card_id not in self._visits:
            # The ace does nothing while a hero is down.
            is_idle = card_id == "ace" and self.fallen and self.thrifty
            self._visits[card_id] = Visit() if is_idle else self._appraise(card_id)
        return self._visits[card_id]

    def _appraise(self, card_id: CardId) -> Visit:
        card, tile, held = self.cards[card_id], self.tiles[card_id], self.party.items
        is_open = tile["passed"] or meets_condition(card, self._party_on(card_id))
        parts = [(results(card, held), tile["given"]), *self._extras(card_id)]
        prize, again = 0.0, None
        if option := self._planned_option(card_id):
            parts.append((results(option, held), []))
        combat = trial = heal = 0.0
        lucky, unlucky, to_start = [0, 0, 0, 0], [0, 0, 0, 0], False
        for index, (outcomes, given) in enumerate(parts):
            if option and index == len(parts) - 1:
                again = combat, trial
                # An option that was once turned down must not tempt the party back again and again.
                if not tile["visited"]:
                    prize += self._of_settling(card_id, option)
                elif not option.spends:
                    given = ["items", "xp"]
            rows = [
                (
                    max(0, each.combat - self._less_combat),
                    max(0, each.trial - self._less_trial),
                    0 if "heal" in given else each.heal and each.heal + self._healing,
                    0 if "xp" in given else each.xp,
                )
                for each in outcomes
            ]
            combat += sum([row[0] for row in rows]) / len(rows)
            trial += sum([row[1] for row in rows]) / len(rows)
            heal += sum([row[2] for row in rows]) / len(rows)
            prize += sum([self._prize(card_id, each, given) for each in outcomes]) / len(rows)
            ranked = sorted([(row[2] - row[0] - row[1], -row[0] - row[1], row) for row in rows])
            lucky = [a + b for a, b in zip(lucky, ranked[-1][2], strict=True)]
            unlucky = [a + b for a, b in zip(unlucky, ranked[0][2], strict=True)]
            sent = sum([each.to_start for each in outcomes]) / len(rows)
            to_start, prize = to_start or sent == 1, prize - _SENT_TO_START * (sent % 1)
        if option and option.spends and tile["visited"]:
            prize = min(0, prize + self._of_settling(card_id, option))
        if card.spends and is_open and not tile["passed"] and card_id not in self.kingdom.needed:
            prize -= self._of_losing(card_id, card.spends)
        return Visit(
            snow=card.snow and not self._is_warm,
            combat=combat,
            trial=trial,
            lucky=(lucky[0], lucky[1], lucky[2], lucky[3]),
            unlucky=(unlucky[0], unlucky[1], unlucky[2], unlucky[3]),
            again=again or (combat, trial),
            heal=heal,
            prize=prize,
            penalty=card.otherwise.lose,
            is_open=is_open,
            go_on=card.otherwise.go_on,
            back=card.otherwise.back or card.otherwise.to_start,
            to_start=to_start,
            can_decline=any(self._is_harmless(option) for option in self.options(card_id)),
        )

    def _extras(self, card_id: CardId) -> list[tuple[list[Result], list[str]]]:
        """What a card adds for heroes who are apart, and for each hero; with what it will not give again."""
        card, tile = self.cards[card_id], self.tiles[card_id]
        extras = []
        if card.apart and len(self.heroes) < len(self.view["heroes"]) and not self.fallen:
            extras.append(([_as_result(card.apart)], tile["given"]))
        for hero in self.heroes:
            if own := getattr(card.for_hero, hero["id"]):
                given = ["heal", "items", "xp"] if hero["id"] in tile.get("given_to", ()) else []
                extras.append(([_as_result(own, own.combat, own.trial)], given))
        return extras

    def _planned_option(self, card_id: CardId) -> Option | None:
        """A plan takes what the ace depends on, and does not flee, even if it must find hearts first."""
        if not (options := self.options(card_id)):
            return None
        options = self.giving(options) or [option for option in options if not option.back] or options
        return max(options, key=lambda option: self.worth_of_option(card_id, option, self.hearts))

    def giving(self, options: Sequence[Option]) -> list[Option]:
        """Those that can give what the ace depends on."""
        items, choices = self._wanted
        lacking, held = items - self._teams_items, self.party.items
        return [
            option
            for option in options
            if option.remember in choices or lacking & set().union(*[r.items for r in results(option, held)])
        ]

    def _worst_damage(self, encounter: Encounter) -> int:
        combat, trial = self._less_combat + self.spares[2], self._less_trial + self.spares[3]
        outcomes = results(encounter, self.party.items)
        return max([max(0, each.combat - combat) + max(0, each.trial - trial) for each in outcomes])

    def _is_harmless(self, option: Option) -> bool:
        harms = [each.combat or each.trial or each.to_start for each in results(option, self.party.items)]
        return not (option.back or any(harms))

    def _party_on(self, card_id: CardId) -> Party:
        """A fallen ally's items count where they lie."""
        if self.fallen and self.fallen["at"] == card_id:
            return party_of(self.view, self.view["heroes"])
        return self.party

    def _gives_wanted(self, option: Option, result: Result) -> bool:
        items, choices = self._wanted
        return bool(items & result.items - self._teams_items) or option.remember in choices

    def _prize(self, card_id: CardId, result: Result, given: Collection[str]) -> float:
        """Items and XP, less the items lost. Hearts are counted apart."""
        prize = -self._of_losing(card_id, result.lost) if result.lost else 0
        if self.thrifty:
            return prize + 0.1 * result.xp
        if "items" not in given:
            prize += sum([self._of_item(item, card_id) for item in result.items - self.party.items])
        return prize + (0 if "xp" in given else result.xp * self._a_point)

    def _of_settling(self, card_id: CardId, option: Option) -> float:
        """What is remembered, less what is spent."""
        spent = self._of_losing(card_id, option.spends) if option.spends else 0
        if self.thrifty or not option.remember or option.remember in self.party.remembered:
            return -spent
        return self.worth.of_remembering(option.remember, self._done_with | {card_id}) - spent

    def _of_losing(self, card_id: CardId, items: Collection[str]) -> float:
        held = self.party.items.intersection(items)
        worth = 0.1 * len(held) if self.thrifty else sum([self._of_item(item, card_id) for item in held])
        return worth + _WANTED * len(held & self._wanted[0])

    def _of_item(self, item: str, card_id: CardId) -> float:
        """Elsewhere than on this card."""
        if (item, card_id) not in self._items:
            left = 0.2 + 0.035 * self.view["deck"]
            self._items[item, card_id] = self.worth.of_item(item, left, self._done_with | {card_id})
        return self._items[item, card_id]

    def _still_to_pay(self, card_id: CardId) -> float:
        """Half of what the other needed cards will take, since there is healing on the way too."""
        return 0.5 * (self._dues[1] - self._dues[0].get(card_id, 0))

    @cached_property
    def _dues(self) -> tuple[dict[CardId, int], int]:
        dues = {
            card: self._worst_damage(self.cards[card]) + self.due_damage(card)
            for card in self.kingdom.needed
            if card not in self.tiles or self.tiles[card]["needed"]
        }
        return dues, sum(dues.values())

    @cached_property
    def _a_point(self) -> float:
        return max(self.worth.of_xp(hero["xp"]) for hero in self.heroes)

    @cached_property
    def _teams_items(self) -> set[str]:
        return {item for hero in self.view["heroes"] for item in hero["items"]}

    @cached_property
    def _done_with(self) -> set[CardId]:
        return {card for card, tile in self.tiles.items() if tile["visited"] and not tile["needed"]}

    @cached_property
    def _wanted(self) -> tuple[set[str], set[str]]:
        """The items that the closed cards on the way to the ace ask for, and the choices still to make."""
        cards = [self.cards[card] for card in self.kingdom.needed if not self.is_passed(card)]
        cards = [card for card in cards if not card.otherwise.go_on]
        items = {item for card in cards for item in (*card.needs, *card.spends)}
        for card in cards:
            items.update(self._teams_items.intersection(card.needs_one_of) or card.needs_one_of)
        return items, {each for card in cards for each in card.needs_choice} - {*self.party.remembered}


def _as_result(rewards: Rewards, combat: int = 0, trial: int = 0) -> Result:
    return Result(combat, trial, rewards.heal, rewards.xp, frozenset(rewards.items), frozenset(), False)
