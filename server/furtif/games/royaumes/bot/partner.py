"""The bot's decisions. It goes to a fallen ally first, keeps to a standing one's side, and else leads."""

from collections.abc import Callable, Sequence

from furtif.games.royaumes.bot import helping, trouble
from furtif.games.royaumes.bot.appraisal import Appraisal
from furtif.games.royaumes.bot.chart import Chart
from furtif.games.royaumes.bot.helping import FRAIL
from furtif.games.royaumes.bot.results import results
from furtif.games.royaumes.bot.route import NO_WAY_THROUGH, OutOfTime, best_start
from furtif.games.royaumes.bot.shortest import setting_out
from furtif.games.royaumes.bot.situation import Move, Situation
from furtif.games.royaumes.bot.worth import worth_in
from furtif.games.royaumes.moving import WAIT
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.wire import Json

_A_TUNNEL_ITEM = 1.5


def choose(pack: Pack, view: Json, prompt: Json, out_of_time: Callable[[], bool] = lambda: False) -> Json:
    try:
        return _Planner(Situation(pack, view, prompt), out_of_time).decide()
    except OutOfTime:
        return choose_quickly(pack, view, prompt)


def choose_quickly(pack: Pack, view: Json, prompt: Json) -> Json:
    """With no search, and never a fatal move if there is another."""
    return _OneStepPlanner(Situation(pack, view, prompt)).decide()


class _OneStepPlanner:
    """The planner for when there is no time: it looks no further than the next card."""

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.wait = WAIT if WAIT in now.legal else None

    def decide(self) -> Json:
        now, kind = self.now, self.now.prompt["kind"]
        if now.legal[0]["type"] == "explore" or len(now.legal) == 1:
            return now.legal[0]
        if kind == "move":
            return helping.help_ally(now) or helping.heal_itself(now) or self.move()
        if kind in ("choice", "split"):
            judge = self.worth_of_option if kind == "choice" else self.worth_of_split
            return max(zip(now.legal, now.prompt["costs"], strict=True), key=lambda each: judge(*each))[0]
        worth = {"place": self.worth_of_placing, "award": self.worth_of_award, "bonus": self.worth_of_bonus}
        return max(now.legal, key=worth[kind])

    def move(self) -> Json:
        priced = zip(self.now.legal, self.now.prompt["costs"], strict=True)
        fatal = [action for action, cost in priced if cost and cost["fatal"]]
        moves = [move._replace(fatal=move.fatal or move.action in fatal) for move in self.now.moves]
        moves = [move for move in moves if move.action not in fatal] or moves
        return self.keep_company([move for move in moves if not move.fatal]) or self.step(moves)

    def step(self, moves: Sequence[Move]) -> Json:
        now = self.now

        def drawbacks(move: Move) -> tuple[int, ...]:
            tile, stays = now.tiles[move.to], move.to == now.here
            is_errand = tile["needed"] and not move.blocked
            revives = bool(now.ally and now.must_rescue and now.ally["at"] == move.to)
            cost = move.own + tile["visited"] + move.blocked
            return (move.fatal, move.bounces, stays, not revives, not is_errand, cost)

        move = min(moves, key=drawbacks)
        is_useless = move.fatal or move.bounces or move.to == now.here
        return self.wait if self.wait and is_useless else move.action

    def keep_company(self, moves: Sequence[Move]) -> Json | None:
        """Follow or rejoin the other hero, or wait for them where they must come."""
        now, ally, here = self.now, self.now.ally, self.now.here
        if ally is None or not ally["hearts"]:
            return None
        if plan := ally["plan"]:
            there, beside = plan.get("to", ally["at"]), ally["at"] == here
            if there == here and self.wait:
                return self.wait
            joining = [move for move in moves if move.to == there]
            if joining and (here != "ace" or now.meeting_point != "ace"):
                move = min(joining, key=lambda move: move.own)
                if move.bounces and beside:
                    # The ally will be back here, and going along is the only other way to stay with them.
                    if self.wait or not move.fatal:
                        return self.wait or move.action
                # An ally who only waits is not worth a toll, unless both are needed there.
                elif not move.bounces and (
                    plan["type"] == "go" or there == now.meeting_point or not move.toll
                ):
                    # An ally who takes the same road can lend a heart on arrival.
                    lent = beside and ally["hearts"] - move.allys > FRAIL
                    if (not move.fatal or lent) and (beside or move.own <= 2):
                        return move.action
        if len(now.party) == 2:
            return None
        if here == now.meeting_point:
            return self.wait
        return next((go.action for go in moves if go.to == now.meeting_point == "0" and not go.fatal), None)

    def worth_of_placing(self, action: Json) -> float:
        card = self.now.kingdom.cards[action["card"]]
        return 10 * (action["card"] in self.now.kingdom.needed) + card.heal - card.combat - card.trial

    def worth_of_option(self, action: Json, cost: Json) -> tuple[float, ...]:
        appraisal, card = self.now.thrifty, self.now.view["resolving"]
        option = appraisal.cards[card].choices[action["option"]]
        return (not cost["fatal"], appraisal.worth_of_option(card, option, appraisal.hearts))

    def worth_of_split(self, action: Json, cost: Json) -> tuple[float, ...]:
        """Keep both standing, then lose the least, then keep the weaker strong; a tie is on the bot."""
        assert self.now.ally
        left = (self.now.me["hearts"] - cost["most"], self.now.ally["hearts"] - cost["ally"])
        return (min(*left, 1), sum(left), min(left), left[1])

    def worth_of_award(self, action: Json) -> float:
        now = self.now
        hero, tile = now.view["heroes"][action["hero"]], now.tiles[now.view["resolving"]]
        card, chosen = now.kingdom.cards[tile["id"]], tile.get("chosen")
        outcomes = results(card if chosen is None else card.choices[chosen], set())
        given = tile["given"] if chosen is None else ()
        heal = 0 if "heal" in given else max(each.heal for each in outcomes)
        xp = 0 if "xp" in given else min(each.xp for each in outcomes)
        to_next_box = min((box.xp - hero["xp"] for box in now.pack.boxes if box.xp > hero["xp"]), default=99)
        gained = min(heal, hero["max_hearts"] - hero["hearts"]) - 0.1 * hero["hearts"] * bool(heal)
        return float(gained + 0.5 * xp / to_next_box)

    def worth_of_bonus(self, action: Json) -> float:
        now = self.now
        bonus, me = now.pack.bonuses[action["bonus"]], now.me
        wasted = max(0, me["hearts"] + bonus.hearts - me["max_hearts"] - bonus.max_hearts)
        urgent = bonus.hearts * (10 if now.must_rescue else me["hearts"] <= FRAIL)
        worth = worth_in(now.pack, now.view["fragments"]).of_gear(bonus) - wasted + urgent
        return float(worth * 0.7 ** me["bonuses"].count(action["bonus"]))


class _Planner(_OneStepPlanner):
    """The planner at its full strength."""

    def __init__(self, now: Situation, out_of_time: Callable[[], bool]) -> None:
        super().__init__(now)
        self.out_of_time = out_of_time

    def move(self) -> Json:
        now = self.now
        if now.must_rescue:
            chart = Chart(now.thrifty, now.spots)
            return self.carry_out(trouble.rescue(chart, now.ways_on(chart)), chart, now.moves)
        return self.keep_company(now.moves) or self.lead()

    def lead(self) -> Json:
        """The team's retry is not the bot's to spend, so it would rather wait than risk falling.

        It counts on sharing a blow only with an ally who came here with it, and who could revive it.
        """
        now = self.now
        me, ally = now.me, now.party[-1]
        followed = ally is not me and ally["came_from"] == me["came_from"] != now.here and ally["hearts"] > 1
        is_stalling = now.view["turns_left"] is not None
        moves = [move for move in now.moves if not move.bounces]
        safe = [move for move in moves if followed or (is_stalling and ally is not me) or not move.fatal]
        worth, action = self.best_route([move for move in safe if not move.parts_ways] or safe or moves)
        if worth < NO_WAY_THROUGH or is_stalling or not safe:
            if trouble.is_hopeless(now):
                return self.end_the_chapter()
            action = self.toward_anything_new(moves) or self.wait or action
        taken = next((move for move in moves if move.action is action), None)
        if self.wait and taken and (taken not in safe or taken.to == now.here):
            return self.wait
        return action

    def toward_anything_new(self, moves: Sequence[Move]) -> Json | None:
        """With its ally if they can both get there, and else alone."""
        now = self.now
        for appraisal in (now.thrifty, Appraisal(now.pack, now.view, [now.me], thrifty=True)):
            chart = Chart(appraisal, now.spots)
            if (plan := trouble.anything_new(chart, now.ways_on(chart))).path:
                return self.carry_out(plan, chart, moves)
        return None

    def best_route(self, moves: Sequence[Move]) -> tuple[float, Json]:
        """A tunnel that an item opens is for one hero, so two who are together do not take it."""
        now, chart = self.now, Chart(self.now.appraisal, self.now.spots)
        ways, actions = now.ways(chart, moves), [move.action for move in moves]
        if len(now.party) == 1 and (dig := helping.tunnel_item(now)):
            ways += [(to, chart.toll, _A_TUNNEL_ITEM) for card, to in chart.index.items() if card != now.here]
            actions += [dig] * (len(ways) - len(actions))
        worth, index = best_start(chart, ways, self.out_of_time)
        return worth, actions[index]

    def carry_out(self, plan: trouble.Plan, chart: Chart, moves: Sequence[Move]) -> Json:
        if plan.what == "hopeless":
            return self.end_the_chapter()
        if plan.path is None:
            return self.step(moves)
        if plan.path.digs_first and (dig := helping.tunnel_item(self.now)):
            return dig
        ways_there = [move for move in moves if move.to == chart.cards[plan.path.stops[0]]]
        return min(ways_there, key=lambda move: move.toll).action if ways_there else self.step(moves)

    def end_the_chapter(self) -> Json:
        """A bot cannot give a chapter up, so it spends its hearts as fast as it can."""
        chart, moves = Chart(self.now.thrifty, self.now.spots), [m for m in self.now.moves if not m.bounces]
        harms = trouble.most_harm(chart)
        return max(moves, key=lambda move: (move.fatal, move.toll + harms[chart.index[move.to]])).action

    def worth_of_placing(self, action: Json) -> float:
        now = self.now
        chart = Chart(now.thrifty if now.must_rescue else now.appraisal, now.spots_after(action))
        if now.must_rescue:
            return trouble.rescue(chart, now.ways_on(chart)).worth
        return best_start(chart, now.ways_on(chart), self.out_of_time)[0]

    def worth_of_option(self, action: Json, cost: Json) -> tuple[float, ...]:
        """With an ally down, the best option of those that keep the best hope of reviving them."""
        now, appraisal, card = self.now, self.now.appraisal, self.now.view["resolving"]
        option = appraisal.cards[card].choices[action["option"]]
        worth = appraisal.worth_of_option(card, option, appraisal.hearts)
        if not (now.ally and now.must_rescue):
            is_wanted = appraisal.giving([option])
            return (bool(is_wanted and (not cost["fatal"] or trouble.is_last_chance(now, option))), worth)
        chart = Chart(now.thrifty, now.spots)
        healed = min(each.heal for each in results(option, appraisal.party.items))
        eaten = sum(use.heal for item in option.spends if (use := now.pack.items[item].use))
        hearts = chart.hearts - cost["most"] + healed - eaten
        if cost["fatal"] or (now.ally["at"] == card and hearts > 1):
            return (-1 if cost["fatal"] else 9, 0, worth)
        done = chart.stops[chart.index[card]].errand if appraisal.giving([option]) else 0
        start = setting_out(chart)._replace(hearts=hearts, done=done, taken=1 << chart.index[card])
        plan = trouble.rescue(chart, now.ways_on(chart), start)
        return (plan.rank, -len(plan.path.stops) if plan.path and plan.rank > 2 else hearts, worth)
