from collections.abc import Collection

from rich.text import Text

from furtif.client import RoyaumesView
from furtif.protocol.adventure import (
    AdventureCard,
    Effects,
    Encounter,
    Gear,
    HeroId,
    Option,
    Rewards,
    Setbacks,
)
from furtif.protocol.royaumes import Reward, Tile
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, Words, dotted, plain, seat_style

ICE = "#9bd8ff"
_SHORT = {"jack": 10, "queen": 11, "king": 12}


class ViewText:
    """Puts a view into words: its cards, its gear and its heroes."""

    def __init__(self, words: Words, view: RoyaumesView) -> None:
        self.words, self.view = words, view
        self.tiles = {tile.id: tile for tile in view.tiles}

    def hero(self, hero: int) -> Text:
        return self.words.pick(self.view.heroes[hero].name, seat_style(hero))

    def gear(self, gear: str) -> Text:
        return self.words.pick(self.view.gear[gear].name)

    def rank(self, tile: Tile) -> str:
        if tile.id in _SHORT:
            return self.words("ranks").split()[_SHORT[tile.id]]
        return {"joker": "★", "ace": "◆"}.get(tile.id, tile.id)

    def title(self, tile: Tile) -> Text:
        emblem = plain(f"{tile.card.emblem} " if tile.card.emblem else "")
        return Text.assemble(emblem, self.words.pick(tile.card.title, "bold"))

    def heading(self, tile: Tile) -> Text:
        return Text.assemble(self.title(tile), (f" ({self.rank(tile)})", MUTED))

    def story(self, tile: Tile) -> Text:
        """The ace's is the end of the chapter, and is told when that comes, or when it asks a choice."""
        return Text() if tile.id == "ace" else self.words.pick(tile.card.text, "italic")

    def need(self, tile: Tile) -> list[Text]:
        key = "royaumes.card.fragment" if tile.id == "ace" else "royaumes.card.needed"
        return [self.words.say(key, style=GOLD)] if tile.needed else []

    def rules(self, tile: Tile) -> Text:
        """All that a card does, in the order that it does it. What it has already given is left out."""
        card, say = tile.card, self.words.say
        parts = self.need(tile) + ([say("royaumes.card.snow", style=ICE)] if card.snow else [])
        if not tile.passed and (condition := self.condition(card)):
            lose, go_on = card.otherwise.lose, card.otherwise.go_on
            parts += condition
            parts += [say("royaumes.card.otherwise.lose", style=GOLD, count=lose)] if lose else []
            parts += self.if_failed(card)
            parts += [say("royaumes.card.otherwise.go_on", style=GOLD)] if go_on else []
        parts += [*self._damage(card), *self.offers(tile, with_harms=True), *self.setbacks(card)]
        parts += [
            say(f"royaumes.card.{way}", style=GOLD) for way in ("ladder", "tunnel") if getattr(card, way)
        ]
        return dotted(parts)

    def choice(self, tile: Tile, in_full: bool) -> Text:
        """The labels of a card's options; `in_full`, a line each with what it does."""
        words, options = self.words, tile.card.choices
        if tile.chosen is not None:
            return words.say(
                "royaumes.card.chosen", style=MUTED, label=words.pick(options[tile.chosen].label)
            )
        if options and not in_full:
            labels = Text(" / ").join(words.pick(option.label) for option in options)
            return words.say("royaumes.card.choice", options=labels)
        return Text("\n").join(
            dotted(
                [
                    Text.assemble(("• ", GOLD), words.pick(option.label)),
                    *self.condition(option),
                    *self._damage(option),
                    *self.outcome(option),
                ]
            )
            for option in options
        )

    def offers(self, tile: Tile, with_harms: bool = False) -> list[Text]:
        """What a card still has to give. `with_harms` adds the damage that it keeps for one hero."""
        card, say = tile.card, self.words.say
        parts = self._rewards(card, tile.given) + self._luck(card, tile.given)
        if card.apart and len(self.view.heroes) > 1 and (extra := self._rewards(card.apart, tile.given)):
            parts.append(say("royaumes.card.apart", rewards=Text(" ").join(extra)))
        for number, hero in enumerate(self.view.heroes):
            if own := getattr(card.for_hero, hero.id):
                effects = self._harms(own) if with_harms else []
                effects += [] if hero.id in tile.given_to else self._rewards(own)
                if effects:
                    name = self.hero(number)
                    parts.append(say("royaumes.card.for_hero", name=name, effects=Text(" ").join(effects)))
        return parts

    def award(self, tile: Tile) -> list[Text]:
        """What an `award` is about: the card's rewards, or its option's. Nothing if it could be either."""
        card = tile.card
        own = self._rewards(card, tile.given) + self._luck(card, tile.given)
        if tile.chosen is None:
            return own
        option = card.choices[tile.chosen]
        chosen = self._rewards(option) + self._luck(option)
        return [] if own and chosen else own or chosen

    def outcome(self, option: Option) -> list[Text]:
        """What an option does, besides its damage and the items that it takes."""
        say = self.words.say
        parts = [*self._rewards(option), *self._luck(option), *self.setbacks(option)]
        parts += [say("royaumes.card.back", style=GOLD)] if option.back else []
        return parts + ([say("royaumes.card.remember", style=MUTED)] if option.remember else [])

    def condition(self, encounter: Encounter, is_unmet: bool = False) -> list[Text]:
        """Where it `is_unmet`, the items that it would take are told as needed."""
        words = self.words
        items = dict.fromkeys(encounter.needs + (encounter.spends if is_unmet else []))
        needs = [self._all_of(items)] if items else []
        needs += [Text(" / ").join(map(self.gear, encounter.needs_one_of))] if encounter.needs_one_of else []
        needs += [words.say("royaumes.card.xp", count=encounter.needs_xp)] if encounter.needs_xp else []
        if encounter.needs_fragments:
            needs.append(words.counted("royaumes.card.fragments", encounter.needs_fragments))
        parts = [words.say("royaumes.card.needs", style=GOLD, items=each) for each in needs]
        parts += [] if is_unmet else self.takes(encounter)
        for choice in encounter.needs_choice:
            label = words.pick(self.view.labels.get(choice)) or choice
            parts.append(words.say("royaumes.card.needs_choice", style=GOLD, label=label))
        if encounter.needs_hero:
            parts.append(
                words.say("royaumes.card.needs_hero", style=GOLD, name=self._name(encounter.needs_hero))
            )
        return parts

    def takes(self, encounter: Encounter) -> list[Text]:
        items = self._all_of(encounter.spends)
        return [self.words.say("royaumes.card.spends", style=GOLD, items=items)] if items else []

    def if_failed(self, card: AdventureCard) -> list[Text]:
        """What a failed condition does, besides taking hearts."""
        parts = self.setbacks(card.otherwise, "otherwise.")
        if card.otherwise.back and not card.otherwise.to_start:
            parts.append(self.words.say("royaumes.card.otherwise.back", style=GOLD))
        return parts

    def setbacks(self, setbacks: Setbacks, prefix: str = "") -> list[Text]:
        """Of the items that it takes, only those that a hero holds."""
        held = {item for hero in self.view.heroes for item in hero.items}
        say, lost = self.words.say, self._all_of([item for item in setbacks.lose_items if item in held])
        parts = [say(f"royaumes.card.{prefix}lose_items", style=RED, items=lost)] if lost else []
        return parts + ([say(f"royaumes.card.{prefix}to_start", style=RED)] if setbacks.to_start else [])

    def powers(self, gear: Gear) -> Text:
        words, parts = self.words, []
        for power, protection in (("spares", gear.spares), ("reduces", gear.reduces)):
            for harm, amount in protection:
                if amount:
                    against = words(f"royaumes.harm.{harm}")
                    parts.append(words.say(f"royaumes.power.{power}", count=amount, harm=against))
        for power in ("healing", "max_hearts", "hearts", "climbs"):
            if amount := getattr(gear, power):
                parts.append(words.say(f"royaumes.power.{power}", count=amount))
        for power, amount in gear.use or ():
            if amount:
                parts.append(words.say(f"royaumes.power.use.{power}", count=amount))
        return Text(", ", style=GREEN).join(parts)

    def _name(self, id: HeroId) -> Text:
        """The view does not name a hero who is not in the game."""
        playing = (number for number, hero in enumerate(self.view.heroes) if hero.id == id)
        return next(map(self.hero, playing), Text(id.title()))

    def _all_of(self, items: Collection[str]) -> Text:
        return Text(" + ").join(map(self.gear, items))

    def _damage(self, encounter: Encounter) -> list[Text]:
        helps = [Text.assemble(self.gear(item), f" ({less}♥)") for item, less in encounter.helped_by.items()]
        eased = self.words.say("royaumes.card.helped_by", style=MUTED, items=Text(", ").join(helps))
        return self._harms(encounter) + ([eased] if helps else [])

    def _luck(self, encounter: Encounter, given: Collection[Reward] = ()) -> list[Text]:
        outcomes = [
            Text(" ").join([*self._harms(each), *self._rewards(each, given), *self.setbacks(each)])
            or Text("–")
            for each in encounter.luck
        ]
        return [self.words.say("royaumes.card.luck", outcomes=Text(" / ").join(outcomes))] if outcomes else []

    def _harms(self, effects: Effects) -> list[Text]:
        say, harms = self.words.say, (("combat", effects.combat), ("trial", effects.trial))
        return [say(f"royaumes.card.{harm}", style=RED, count=amount) for harm, amount in harms if amount]

    def _rewards(self, rewards: Rewards, given: Collection[Reward] = ()) -> list[Text]:
        say = self.words.say
        offered = {
            "heal": [say("royaumes.card.heal", style=GREEN, count=rewards.heal)] if rewards.heal else [],
            "items": [Text.assemble("+", self.gear(item), style=GREEN) for item in rewards.items],
            "xp": [Text.assemble("+", say("royaumes.card.xp", count=rewards.xp), style=GREEN)]
            if rewards.xp
            else [],
        }
        return [part for kind, parts in offered.items() if kind not in given for part in parts]
