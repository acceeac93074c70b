"""Small maps of 4 Royaumes, drawn as text. Every card is blank unless a test says what it does."""

import textwrap

from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS
from furtif.protocol.royaumes import RoyaumesOptions


def words(text):
    return {"en": text, "fr": text}


def pack_with(cards=None, items=None, bonuses=None, **fields):
    """The four kingdoms are alike."""

    def option(given):
        luck = [{"text": words("luck"), **outcome} for outcome in given.get("luck", [])]
        return {"label": words("option"), **given, "luck": luck}

    def card(name):
        given = dict((cards or {}).get(name, {}))
        given["luck"] = [{"text": words("luck"), **outcome} for outcome in given.get("luck", [])]
        given["choices"] = [option(each) for each in given.get("choices", [])]
        return {"title": words(f"Card {name}"), "text": words(f"Text {name}"), **given}

    def gear(table):
        return {name: {"name": words(name), **powers} for name, powers in table.items()}

    kingdoms = {
        name: {"name": words(name), "text": words(name), "cards": {each: card(each) for each in CARD_IDS}}
        for name in KINGDOM_IDS
    }
    whole = {
        "format": 1,
        **{key: words(key) for key in ("title", "credit", "text", "ending")},
        "start_items": ["message"],
        "solo": {"start": 7, "max": 10},
        "duo": {"start": 5, "max": 8},
        "heroes": {hero: {"name": words(hero.title()), "bonus": hero} for hero in ("alec", "mia")},
        "items": gear({"message": {}, "key": {}, "trophy": {}, "seal": {}, **(items or {})}),
        "bonuses": gear({"alec": {}, "mia": {}, **(bonuses or {})}),
    }
    return Pack.model_validate(whole | kingdoms | fields)


class Quest:
    """`Quest("0A 2\\n3")` is card 0 with Alec on it, card 2 on its right and card 3 below. M is Mia.

    With both heroes, seat 0 plays Alec and seat 1 Mia, and Alec is first in the first turn.
    """

    def __init__(
        self, drawing, cards=None, deck="", hearts=(), holds=(), difficulty="expert", seed="test", **pack
    ):
        self.pack = pack_with(cards, **pack)
        seats = 2 if "M" in drawing else 1
        self.match, _ = RoyaumesMatch.deal(seats, RoyaumesOptions(difficulty=difficulty), self.pack, seed)
        state = self.state = self.match.state
        state.spots, state.deck = {}, deck.split()
        for y, row in enumerate(textwrap.dedent(drawing).strip("\n").splitlines()):
            for x, cell in enumerate(row.split()):
                if (card := cell.rstrip("AM")) != ".":
                    state.spots[card] = (x, y)
                for hero in cell[len(card) :]:
                    state.heroes["AM".index(hero)].at = card
        for hero, amount in zip(state.heroes, hearts, strict=False):
            hero.hearts = amount
        for hero, held in zip(state.heroes, holds, strict=False):
            hero.items += tuple(held.split())
        state.turn, state.idle_turns, state.todo, state.asked = 0, 0, [], None
        self.events = [event.public for event in self.match.advance().events]

    @property
    def prompt(self):
        return prompt_of(self.match, *self.match.decisions)

    @property
    def asked(self):
        """Such as "A move"."""
        return f"{'AM'[self.prompt['hero']]} {self.prompt['kind']}"

    @property
    def legal(self):
        """By how they are written, such as "right 2" or "give key"."""
        return {self.written(action): action for action in self.prompt["legal"]}

    @staticmethod
    def written(action):
        return " ".join(map(str, action.values())).removeprefix("go ")

    def do(self, *actions):
        for action in actions:
            (seat,) = self.match.decisions
            self.events += [event.public for event in self.match.apply(seat, self.legal[action]).events]
        return self

    def told(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def tile(self, card):
        return next(tile for tile in view_of(self.match, 0)["tiles"] if tile["id"] == card)

    def cost(self, action):
        return self.prompt["costs"][list(self.legal).index(action)]

    def bot_would(self):
        return self.written(
            partner.choose(self.pack, view_of(self.match, *self.match.decisions), self.prompt)
        )

    @property
    def drawing(self):
        spots, heroes = self.state.spots, self.state.heroes
        cells = {
            spot: card + "".join("AM"[n] for n, hero in enumerate(heroes) if hero.at == card)
            for card, spot in spots.items()
        }
        across, down = (max(spot[axis] for spot in cells) + 1 for axis in (0, 1))
        return "\n".join(" ".join(cells.get((x, y), ".") for x in range(across)) for y in range(down))

    @property
    def hearts(self):
        return [hero.hearts for hero in self.state.heroes]

    @property
    def items(self):
        """But for the message."""
        return [[item for item in hero.items if item != "message"] for hero in self.state.heroes]

    @property
    def xp(self):
        return [hero.xp for hero in self.state.heroes]

    @property
    def lost(self):
        return [event["why"] for event in self.events if event["type"] == "lost"]
