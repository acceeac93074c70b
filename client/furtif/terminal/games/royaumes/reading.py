from rich.text import Text

from furtif.client import RoyaumesView
from furtif.protocol.adventure import AdventureCard, Effects, Gear, Rewards
from furtif.protocol.royaumes import Tile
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

    def rules(self, tile: Tile) -> Text:
        """All that a card does, in the order that it does it. What it has already given is left out."""
        card, say = tile.card, self.words.say
        parts = [say("royaumes.card.snow", style=ICE)] if card.snow else []
        parts += [] if tile.passed else self._condition(card)
        parts += self._harms(card)
        if card.helped_by:
            helps = [
                Text.assemble(self.gear(item), f" ({amount}♥)") for item, amount in card.helped_by.items()
            ]
            parts.append(say("royaumes.card.helped_by", style=MUTED, items=Text(", ").join(helps)))
        parts += self.offers(tile)
        parts += [
            say(f"royaumes.card.{way}", style=GOLD) for way in ("ladder", "tunnel") if getattr(card, way)
        ]
        return dotted(parts)

    def offers(self, tile: Tile) -> list[Text]:
        card, say = tile.card, self.words.say
        parts = self._rewards(card, tile)
        if card.luck:
            outcomes = (
                Text(" ").join([*self._harms(each), *self._rewards(each, tile)]) for each in card.luck
            )
            parts.append(
                say("royaumes.card.luck", outcomes=Text(" / ").join(each or Text("–") for each in outcomes))
            )
        if card.apart and len(self.view.heroes) > 1 and (extra := self._rewards(card.apart, tile)):
            parts.append(say("royaumes.card.apart", rewards=Text(" ").join(extra)))
        if tile.needed:
            parts.append(say(f"royaumes.card.{'fragment' if tile.id == 'ace' else 'needed'}", style=GOLD))
        return parts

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
        return Text(", ", style=GREEN).join(parts)

    def _condition(self, card: AdventureCard) -> list[Text]:
        words, parts = self.words, []
        for field, joint in (("needs", " + "), ("spends", " + "), ("needs_one_of", " / ")):
            if items := getattr(card, field):
                key = "royaumes.card.spends" if field == "spends" else "royaumes.card.needs"
                parts.append(words.say(key, style=GOLD, items=Text(joint).join(map(self.gear, items))))
        if card.needs_xp:
            xp = words("royaumes.card.xp", count=card.needs_xp)
            parts.append(words.say("royaumes.card.needs", style=GOLD, items=xp))
        for field, value in card.otherwise:
            if value:
                parts.append(words.say(f"royaumes.card.otherwise.{field}", style=GOLD, count=value))
        return parts

    def _harms(self, effects: Effects) -> list[Text]:
        say, harms = self.words.say, (("combat", effects.combat), ("trial", effects.trial))
        return [say(f"royaumes.card.{harm}", style=RED, count=amount) for harm, amount in harms if amount]

    def _rewards(self, rewards: Rewards, tile: Tile) -> list[Text]:
        say = self.words.say
        offered = {
            "heal": [say("royaumes.card.heal", style=GREEN, count=rewards.heal)] if rewards.heal else [],
            "items": [Text.assemble("+", self.gear(item), style=GREEN) for item in rewards.items],
            "xp": [Text.assemble("+", say("royaumes.card.xp", count=rewards.xp), style=GREEN)]
            if rewards.xp
            else [],
        }
        return [part for kind, parts in offered.items() if kind not in tile.given for part in parts]
