"""The bot's decisions. It keeps to its partner's side, and plans a route when it must lead or is alone."""

from collections.abc import Callable, Sequence

from furtif.games.royaumes.bot.chart import Chart
from furtif.games.royaumes.bot.route import OutOfTime, best_start
from furtif.games.royaumes.bot.worth import worth_in
from furtif.games.royaumes.moving import MEETING_POINTS, TOLL
from furtif.games.royaumes.packs.model import Pack, Party, items_needed, meets_condition
from furtif.games.royaumes.state import Spot
from furtif.protocol.adventure import CardId
from furtif.protocol.wire import Json

_FRAIL = 2
_WAIT = {"type": "wait"}


def choose(pack: Pack, view: Json, prompt: Json, out_of_time: Callable[[], bool] = lambda: False) -> Json:
    try:
        return _decide(_Planner(pack, view, out_of_time), prompt)
    except OutOfTime:
        return choose_quickly(pack, view, prompt)


def choose_quickly(pack: Pack, view: Json, prompt: Json) -> Json:
    """With no search, and never a fatal move if there is another."""
    return _decide(_OneStepPlanner(pack, view), prompt)


def _decide(mind: "_Planner", prompt: Json) -> Json:
    legal: list[Json] = prompt["legal"]
    if legal[0]["type"] == "explore":
        return legal[0]
    priced = [(action, cost) for action, cost in zip(legal, prompt["costs"], strict=True) if cost]
    if prompt["kind"] == "move":
        return mind.help_ally(legal) or mind.keep_company(legal, priced) or mind.lead(legal, priced)
    if prompt["kind"] == "choice":
        return min(priced, key=lambda each: each[1]["most"])[0]
    if prompt["kind"] == "split":
        return max(priced, key=lambda each: mind.worth_of_split(each[1]))[0]
    worth = {"place": mind.worth_of_placing, "award": mind.worth_of_award, "bonus": mind.worth_of_bonus}
    return max(legal, key=worth[prompt["kind"]])


class _Planner:
    def __init__(self, pack: Pack, view: Json, out_of_time: Callable[[], bool] = lambda: False) -> None:
        self.pack, self.view, self.out_of_time = pack, view, out_of_time
        self.kingdom = pack.kingdoms[view["fragments"]]
        self.me: Json = view["heroes"][view["active"]]
        self.ally: Json | None = next((hero for hero in view["heroes"] if hero is not self.me), None)
        self.tiles = {tile["id"]: tile for tile in view["tiles"]}
        self.spots: dict[CardId, Spot] = {
            card: (tile["x"], tile["y"]) for card, tile in self.tiles.items() if tile["x"] is not None
        }
        ally = self.ally
        together = ally and ally["at"] == self.me["at"] and ally["hearts"] and not ally["plan"]
        self.party = [self.me, ally] if ally and together else [self.me]

    def help_ally(self, legal: Sequence[Json]) -> Json | None:
        """Revive with half its hearts. Keep what the kingdom needs in one pair of safe hands."""
        if self.ally is None:
            return None
        if revivals := [action for action in legal if action["type"] == "revive"]:
            return revivals[min(len(revivals), self.me["hearts"] // 2) - 1]
        for action in legal:
            if action["type"] == "take" or (
                action["type"] == "give" and self._is_better_given(action["item"])
            ):
                return action
        return None

    def keep_company(self, legal: Sequence[Json], moves: Sequence[tuple[Json, Json]]) -> Json | None:
        """Follow or rejoin the other hero, or wait for them where they must come."""
        ally, here = self.ally, self.me["at"]
        if ally is None or not ally["hearts"]:
            return None
        wait = _WAIT if _WAIT in legal else None
        if plan := ally["plan"]:
            there = plan.get("to", ally["at"])
            if there == here and wait:
                return wait
            joining = [(cost["most"], index) for index, (go, cost) in enumerate(moves) if go["to"] == there]
            # An ally who only waits is not worth a toll, unless both are needed there.
            needed = plan["type"] == "go" or there == self._meeting_point()
            if joining and here != "ace" and (needed or moves[min(joining)[1]][0]["way"] not in TOLL):
                action, cost = moves[min(joining)[1]]
                # An ally who takes the same road can lend a heart on arrival.
                lent = ally["at"] == here and ally["hearts"] - cost["most"] > _FRAIL
                if (not cost["fatal"] or lent) and (ally["at"] == here or cost["most"] <= 2):
                    return action
        if len(self.party) == 2:
            return None
        meeting = self._meeting_point()
        if here == meeting:
            return wait
        return next((go for go, cost in moves if go["to"] == meeting == "0" and not cost["fatal"]), None)

    def lead(self, legal: Sequence[Json], moves: Sequence[tuple[Json, Json]]) -> Json:
        """The team's retry is not the bot's to spend, so it would rather wait than risk falling.

        It counts on sharing a blow only with an ally who came here with it, and who could revive it.
        """
        me, ally = self.me, self.party[-1]
        followed = ally is not me and ally["came_from"] == me["came_from"] != me["at"] and ally["hearts"] > 1
        safe = [(go, cost) for go, cost in moves if followed or not cost["fatal"]]
        if _WAIT in legal and all(go["to"] == me["at"] for go, _ in safe):
            return _WAIT
        moves = safe or moves
        chart = Chart(self.pack, self.view, self.party, self.spots, self.view["deck"])
        starts = [(chart.index[go["to"]], chart.toll * TOLL.get(go["way"], 0)) for go, _ in moves]
        return moves[best_start(chart, starts, self.out_of_time)[1]][0]

    def worth_of_placing(self, action: Json) -> float:
        x, y = self.spots[self.me["at"]]
        places = [(x + 1, y), (x, y + 1)][:: 1 if action["side"] == "right" else -1]
        free = [spot for spot in places if spot not in self.spots.values()]
        cards = sorted(self.view["revealed"], key=lambda card: card != action["card"])
        spots = self.spots | dict(zip(cards, free, strict=False))
        chart = Chart(self.pack, self.view, self.party, spots, len(self.kingdom.cards) - len(spots))
        ways = chart.stops[chart.index[self.me["at"]]].ways
        starts = [(to, toll) for to, toll, _ in ways if to != chart.unknown]
        return best_start(chart, starts, self.out_of_time)[0]

    def worth_of_split(self, cost: Json) -> tuple[int, ...]:
        """Keep both standing, then lose the least, then keep the weaker strong; a tie is on the bot."""
        assert self.ally
        left = (self.me["hearts"] - cost["most"], self.ally["hearts"] - cost["ally"])
        return (min(*left, 1), sum(left), min(left), left[1])

    def worth_of_award(self, action: Json) -> float:
        hero, tile = self.view["heroes"][action["hero"]], self.tiles[self.view["resolving"]]
        card = self.kingdom.cards[tile["id"]]
        heal = 0 if "heal" in tile["given"] else max(each.heal for each in (card, *card.luck))
        to_next_box = min((box.xp - hero["xp"] for box in self.pack.boxes if box.xp > hero["xp"]), default=99)
        gained = min(heal, hero["max_hearts"] - hero["hearts"]) - 0.1 * hero["hearts"] * bool(heal)
        return float(gained + 0.5 * card.xp * ("xp" not in tile["given"]) / to_next_box)

    def worth_of_bonus(self, action: Json) -> float:
        bonus, me = self.pack.bonuses[action["bonus"]], self.me
        wasted = max(0, me["hearts"] + bonus.hearts - me["max_hearts"] - bonus.max_hearts)
        urgent = bonus.hearts * (me["hearts"] <= _FRAIL)
        worth = worth_in(self.pack, self.view["fragments"]).of_gear(bonus) - wasted + urgent
        return float(worth * 0.7 ** me["bonuses"].count(action["bonus"]))

    def _is_better_given(self, item: str) -> bool:
        """A frail ally gets protection. A sound one gets a key, to add to theirs or to keep safe."""
        assert self.ally
        if self.ally["hearts"] <= _FRAIL:
            gear = self.pack.items[item]
            return self.me["hearts"] > _FRAIL and any(amount for _, amount in (*gear.spares, *gear.reduces))
        wanted = self._wanted_with(item)
        return bool(wanted and (self.me["hearts"] <= _FRAIL or wanted.intersection(self.ally["items"])))

    def _closed(self) -> list[CardId]:
        """The cards needed to finish whose condition is still to be met."""
        needed = self.kingdom.needed
        return [
            card
            for card in self.kingdom.cards
            if card in needed and not self.tiles.get(card, {}).get("passed")
        ]

    def _wanted_with(self, item: str) -> set[str]:
        """All that the card which needs an item asks for; nothing if none does."""
        wanted = ({*items_needed(self.kingdom.cards[card])} for card in self._closed())
        return next((each for each in wanted if item in each), set())

    def _meeting_point(self) -> CardId | None:
        """Where both must be: at a card that only their items together can open, or else at the open ace."""
        assert self.ally
        mine, theirs, xp = {*self.me["items"]}, {*self.ally["items"]}, max(self.me["xp"], self.ally["xp"])
        if (
            meets_condition(self.kingdom.cards["ace"], Party(mine | theirs, xp))
            or "ace" not in self._closed()
        ):
            return "ace"
        for card_id in self._closed():
            card = self.kingdom.cards[card_id]
            alone = meets_condition(card, Party(mine, xp)) or meets_condition(card, Party(theirs, xp))
            if card_id in self.spots and not alone and meets_condition(card, Party(mine | theirs, xp)):
                return card_id if card_id in MEETING_POINTS and not card.otherwise.back else "0"
        return None


class _OneStepPlanner(_Planner):
    """The planner for when there is no time: it looks no further than the next card."""

    def keep_company(self, legal: Sequence[Json], moves: Sequence[tuple[Json, Json]]) -> Json | None:
        return super().keep_company(legal, [(go, cost) for go, cost in moves if not cost["fatal"]])

    def lead(self, legal: Sequence[Json], moves: Sequence[tuple[Json, Json]]) -> Json:
        def drawbacks(move: tuple[Json, Json]) -> tuple[int, ...]:
            go, cost = move
            tile, stays = self.tiles[go["to"]], go["to"] == self.me["at"]
            is_errand = tile["needed"] and not cost["blocked"]
            return (cost["fatal"], stays, not is_errand, cost["most"] + tile["visited"] + cost["blocked"])

        go, cost = min(moves, key=drawbacks)
        return _WAIT if _WAIT in legal and (cost["fatal"] or go["to"] == self.me["at"]) else go

    def worth_of_placing(self, action: Json) -> float:
        card = self.kingdom.cards[action["card"]]
        return 10 * (action["card"] in self.kingdom.needed) + card.heal - card.combat - card.trial
