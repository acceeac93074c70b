"""What is left to do when an ally is down, or when no route reaches the ace: perhaps nothing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from furtif.games.royaumes.bot.appraisal import Appraisal
from furtif.games.royaumes.bot.chart import Chart, Way
from furtif.games.royaumes.bot.results import results
from furtif.games.royaumes.bot.shortest import Path, TooLong, setting_out, shortest
from furtif.games.royaumes.bot.situation import Situation
from furtif.games.royaumes.moving import WAIT
from furtif.protocol.adventure import CardId, Option

_TO_REVIVE = 2
"""A heart to give and one to keep."""
_ANY_PATH = 100


class Plan(NamedTuple):
    what: Literal["revive", "heal", "fetch", "explore", "finish", "hopeless"]
    at: CardId | None = None
    path: Path | None = None
    """None if it is hopeless, or if the search gave up."""
    rank: int = 0
    """A sure rescue is above a lucky one, and both are above looking for new cards."""

    @property
    def worth(self) -> float:
        return _ANY_PATH * self.rank + (self.path.worth if self.path else 0)


def rescue(chart: Chart, ways: Sequence[Way], start: Path | None = None) -> Plan:
    """The quickest way to the fallen ally with hearts enough; or else to new cards, which may open one."""
    appraisal, start = chart.appraisal, start or setting_out(chart)
    assert appraisal.fallen
    there = chart.index[appraisal.fallen["at"]]
    uses = [appraisal.pack.items[item].use for item in appraisal.fallen["items"]]
    enough = _TO_REVIVE - any(use and use.heal for use in uses)

    def can_revive(path: Path) -> bool:
        return path.stops[-1] == there and path.hearts >= enough and not chart.stops[there].visit.to_start

    try:
        for lucky in (False, True):
            if path := shortest(chart, start, ways, can_revive, lucky):
                return _named(chart, path, enough)._replace(rank=4 - lucky)
        for lucky in (False, True):
            if path := shortest(chart, start, ways, lambda path: _can_explore(chart, path.stops[-1]), lucky):
                return Plan("explore", None, path, 2 - lucky)
    except TooLong:
        return Plan("revive", chart.cards[there], rank=1)
    return Plan("hopeless")


def anything_new(chart: Chart, ways: Sequence[Way]) -> Plan:
    """The quickest way to hearts, an errand, or a card not yet tried. There are only so many of those."""
    tiles = chart.appraisal.tiles

    def is_new(path: Path) -> bool:
        stop = path.stops[-1]
        is_untried = not tiles[chart.cards[stop]]["visited"] and chart.stops[stop].visit.is_open
        return bool(path.taken or path.done or is_untried or _can_explore(chart, stop))

    try:
        for lucky in (False, True):
            if path := shortest(chart, setting_out(chart), ways, is_new, lucky):
                card = chart.cards[path.stops[-1]]
                if path.done:
                    return Plan("finish" if card == "ace" else "fetch", card, path)
                return Plan("heal", card, path) if path.healed else Plan("explore", None, path)
    except TooLong:
        return Plan("explore")
    return Plan("hopeless")


def is_hopeless(now: Situation) -> bool:
    """With nobody down: whether nothing new is in reach of the two together, nor of either alone."""
    # A hero on the open ace has only to wait for the other.
    if now.ally and now.here == now.meeting_point == "ace":
        return False
    heroes = now.view["heroes"]
    is_apart = any(hero["at"] != now.here for hero in heroes)
    parties = [heroes, *([hero] for hero in heroes if now.ally)]
    if now.ally and is_apart and now.ally["plan"] == WAIT:
        # An ally who waits is not coming to help. They may if the bot falls, and can then give hearts.
        parties = [[now.me]]
    for party in parties:
        # Two who are apart may yet meet, and are given the benefit of the doubt.
        chart = Chart(Appraisal(now.pack, now.view, party, thrifty=True), now.spots, toll=2 - is_apart)
        ways = [way for hero in party for way in chart.ways_from(hero["at"])]
        ways += now.ways(chart, now.moves) if party == [now.me] else []
        if any(to == chart.unknown for to, _, _ in ways) or anything_new(chart, ways).what != "hopeless":
            return False
    return True


def is_last_chance(now: Situation, option: Option) -> bool:
    """Whether luck could see the party through an option, and no more hearts can be had before trying it."""
    appraisal, chart = now.thrifty, Chart(now.thrifty, now.spots)
    least = min(each.combat + each.trial for each in results(option, appraisal.party.items))
    if least >= appraisal.hearts + sum(appraisal.spares[2:]):
        return False
    ways = chart.ways_from(now.here)

    def is_better(path: Path) -> bool:
        return path.hearts > chart.hearts or _can_explore(chart, path.stops[-1])

    try:
        can_explore = any(to == chart.unknown for to, _, _ in ways)
        return not (can_explore or shortest(chart, setting_out(chart), ways, is_better, lucky=False))
    except TooLong:
        return False


def most_harm(chart: Chart) -> list[float]:
    """For each stop, the hearts that can be lost on it and in the next few moves, the sooner the better."""
    visits = [stop.visit for stop in chart.stops[: chart.unknown]]
    here = [
        visit.snow + (sum(visit.again) - visit.heal if visit.is_open else visit.penalty - 99 * visit.back)
        for visit in visits
    ]
    harms = here
    for _ in range(3):
        harms = [
            harm + 0.8 * max([toll + harms[to] for to, toll, _ in stop.ways if to != chart.unknown])
            for harm, stop in zip(here, chart.stops, strict=False)
        ]
    return harms


def _can_explore(chart: Chart, stop: int) -> bool:
    return any(to == chart.unknown for to, _, _ in chart.stops[stop].ways)


def _named(chart: Chart, path: Path, enough: int) -> Plan:
    """By what it must get first, if anything."""
    *on_the_way, end = path.stops
    keys = 0
    for stop in path.stops:
        keys |= chart.stops[stop].after if chart.stops[stop].visit.back else 0
    for stop in on_the_way:
        if stop in path.healed_at and path.hearts - path.healed < enough:
            return Plan("heal", chart.cards[stop], path)
        if chart.stops[stop].errand & keys:
            return Plan("fetch", chart.cards[stop], path)
    return Plan("revive", chart.cards[end], path)
