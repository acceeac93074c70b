"""What the hero who must decide can read off the view and the prompt, with no search."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from furtif.games.royaumes.bot.appraisal import Appraisal, party_of
from furtif.games.royaumes.bot.chart import Chart, Way
from furtif.games.royaumes.moving import MEETING_POINTS, TOLL
from furtif.games.royaumes.packs.model import Pack, items_needed, meets_condition
from furtif.games.royaumes.state import Spot
from furtif.protocol.adventure import CardId
from furtif.protocol.wire import Json


class Move(NamedTuple):
    """A legal `go`, priced with the safest option of the choice that it leads to."""

    action: Json
    to: CardId
    toll: int
    own: int
    """The most that it can take from this hero."""
    allys: int
    fatal: bool
    """To this hero."""
    blocked: bool
    bounces: bool
    """The card would only send the hero away again."""
    parts_ways: bool
    """The ally on the same card could not come along."""


class Situation:
    """One decision, as its hero sees it."""

    def __init__(self, pack: Pack, view: Json, prompt: Json) -> None:
        self.pack, self.view, self.prompt = pack, view, prompt
        self.legal: Sequence[Json] = prompt["legal"]
        self.kingdom = pack.kingdoms[view["fragments"]]
        self.me: Json = view["heroes"][view["active"]]
        self.here: CardId = self.me["at"]
        ally = self.ally = next((hero for hero in view["heroes"] if hero is not self.me), None)
        self.must_rescue = bool(ally and not ally["hearts"])
        self.tiles: dict[CardId, Json] = {tile["id"]: tile for tile in view["tiles"]}
        self.spots: dict[CardId, Spot] = {
            card: (tile["x"], tile["y"]) for card, tile in self.tiles.items() if tile["x"] is not None
        }
        together = ally and ally["at"] == self.here and ally["hearts"] and not ally["plan"]
        self.party: list[Json] = [self.me, ally] if ally and together else [self.me]

    @cached_property
    def appraisal(self) -> Appraisal:
        return Appraisal(self.pack, self.view, self.party)

    @cached_property
    def thrifty(self) -> Appraisal:
        return Appraisal(self.pack, self.view, self.party, thrifty=True)

    @cached_property
    def moves(self) -> list[Move]:
        priced = zip(self.legal, self.prompt["costs"], strict=True)
        return [self._move(action, cost) for action, cost in priced if action["type"] == "go"]

    def ways(self, chart: Chart, moves: Sequence[Move]) -> list[Way]:
        return [(chart.index[move.to], chart.toll * move.toll, 0.0) for move in moves]

    def ways_on(self, chart: Chart) -> list[Way]:
        """The moves that get somewhere: those of the prompt, or else those that the next one will have."""
        if self.prompt["kind"] == "move":
            return self.ways(chart, [move for move in self.moves if not move.bounces])
        return [way for way in chart.ways_from(self.here) if way[0] != chart.unknown]

    def spots_after(self, place: Json) -> Mapping[CardId, Spot]:
        layout = self.prompt["layouts"][self.legal.index(place)]
        return self.spots | {each["card"]: (each["x"], each["y"]) for each in layout}

    def closed(self) -> list[CardId]:
        """The cards needed to finish whose condition is still to be met."""
        needed = self.kingdom.needed
        return [card for card in self.kingdom.cards if card in needed and not self.thrifty.is_passed(card)]

    @cached_property
    def wanted_with(self) -> dict[str, set[str]]:
        """For each item that a closed card needs, all that this card asks for."""
        asked = [{*items_needed(self.kingdom.cards[card])} for card in self.closed()]
        return {item: items for items in reversed(asked) for item in items}

    @cached_property
    def meeting_point(self) -> CardId | None:
        """Where both must be: at a card that only the two together can open, or else at the open ace."""
        both = party_of(self.view, self.view["heroes"])
        closed, alone = self.closed(), [party_of(self.view, [hero]) for hero in self.view["heroes"]]
        if "ace" not in closed or meets_condition(self.kingdom.cards["ace"], both):
            return "ace"
        for card_id in closed:
            card = self.kingdom.cards[card_id]
            takes_two = meets_condition(card, both) and not any(meets_condition(card, one) for one in alone)
            if card_id in self.spots and takes_two:
                sends_away = card.otherwise.back or card.otherwise.to_start
                return card_id if card_id in MEETING_POINTS and not sends_away else "0"
        return None

    def _move(self, action: Json, cost: Json) -> Move:
        to, me, ally = action["to"], self.me, self.ally
        pays = {each["hero"]: each["most"] for each in cost["pays"]}
        mine, to_split = pays.get(self.view["active"], 0), pays.get(None, 0)
        theirs = cost["most"] - mine - to_split
        then = self.thrifty.least_damage(to) if cost.get("choice") else 0
        spare = max(0, ally["hearts"] - theirs - 1) if ally and cost["shared"] else 0
        fatal = mine + max(0, to_split + then - spare) >= me["hearts"]
        otherwise = self.kingdom.cards[to].otherwise
        together = cost.get("together") if len(self.party) == 2 else None
        blocked = (together or cost)["blocked"]
        bounces = blocked and (otherwise.back or otherwise.to_start)
        if to == "ace" and self.must_rescue:
            bounces = False
        elif cost.get("choice") and self.tiles[to]["visited"]:
            bounces = self._would_flee(to, me["hearts"] + spare - mine - to_split)
        costs = mine + to_split + then, theirs + to_split + then
        parts_ways = len(self.party) == 2 and not together
        return Move(action, to, TOLL.get(action["way"], 0), *costs, fatal, blocked, bounces, parts_ways)

    def _would_flee(self, card: CardId, hearts: int) -> bool:
        appraisal, options = self.thrifty, self.thrifty.options(card)
        if not any(option.back for option in options):
            return False
        hearts += appraisal.hearts - self.me["hearts"]
        return max(options, key=lambda option: appraisal.worth_of_option(card, option, hearts)).back
