"""What is left to do when an ally is down, or when no route reaches the ace: perhaps nothing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from furtif.games.royaumes.bot.appraisal import Appraisal
from furtif.games.royaumes.bot.chart import Chart, Way
from furtif.games.royaumes.bot.shortest import Path, TooLong, setting_out, shortest
from furtif.games.royaumes.bot.situation import Situation
from furtif.protocol.adventure import CardId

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
    """With nobody down. Two are given the benefit of the doubt: all their hearts and items, and one toll."""
    chart = Chart(Appraisal(now.pack, now.view, now.view["heroes"], thrifty=True), now.spots, toll=1)
    ways = [way for hero in now.view["heroes"] for way in chart.ways_from(hero["at"])]
    if now.prompt["kind"] == "move":
        ways += now.ways(chart, now.moves)
    # A hero on the open ace has only to wait for the other.
    if any(to == chart.unknown for to, _, _ in ways) or (now.ally and now.here == now.meeting_point == "ace"):
        return False
    return anything_new(chart, ways).what == "hopeless"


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
