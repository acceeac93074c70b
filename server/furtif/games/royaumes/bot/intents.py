"""What the bot means by an action, in a word. It runs on a server's event loop, so it plans no route."""

from collections.abc import Sequence

from furtif.games.royaumes.bot import trouble
from furtif.games.royaumes.bot.chart import Chart
from furtif.games.royaumes.bot.situation import Situation
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.adventure import CardId
from furtif.protocol.wire import Json


def meant_by(pack: Pack, view: Json, prompt: Json, action: Json) -> Json:
    """From the view and the prompt that the action answers."""
    what, at = _meaning(Situation(pack, view, prompt), action)
    return {"what": what, "at": at}


def outlives(intent: Json, events: Sequence[Json]) -> bool:
    """A new chapter or the bot's fall ends an intent, but for `hopeless`. Seat n plays hero n."""
    return intent["what"] == "hopeless" or not any(
        event["type"] in ("chapter", "ended") or (event.get("fell") and event["hero"] == intent["seat"])
        for event in events
    )


def _meaning(now: Situation, action: Json) -> tuple[str, CardId | None]:
    kind, ally = action["type"], now.ally
    if kind == "revive":
        return "follow", now.here
    if now.must_rescue:
        return _of_a_rescue(now, action)
    if kind in ("explore", "place"):
        return "explore", None
    if kind == "wait":
        return "wait", now.here
    to: CardId = action.get("to", now.here)
    if ally and ally["plan"] and to == ally["plan"].get("to", ally["at"]):
        return "follow", to
    if kind == "go" and trouble.is_hopeless(now):
        return "hopeless", None
    if ally and len(now.party) == 1 and to == now.meeting_point != "ace":
        return "wait", to
    chart = Chart(now.thrifty, now.spots)
    stop = chart.stops[chart.index[to]]
    visit, is_low = stop.visit, 2 * chart.appraisal.hearts <= chart.appraisal.max_hearts
    if kind == "go" and is_low and visit.is_open and visit.heal > visit.snow + visit.combat + visit.trial:
        return "heal", to
    # A choice or a split on an errand's card is part of that errand, which is as good as done.
    errand = chart.next_errand(
        chart.index[to], 0 if now.prompt["kind"] == "move" else stop.errand & ~chart.goal
    )
    if errand is None or errand == chart.unknown:
        return "explore", None
    return "finish" if chart.cards[errand] == "ace" else "fetch", chart.cards[errand]


def _of_a_rescue(now: Situation, action: Json) -> tuple[str, CardId | None]:
    assert now.ally
    if now.ally["at"] == now.here and action["type"] not in ("go", "place"):
        return "revive", now.here
    chart = Chart(now.thrifty, now.spots_after(action) if action["type"] == "place" else now.spots)
    plan = trouble.rescue(chart, now.ways_on(chart))
    # Only a move shows that the bot has given up: any other action may yet change things.
    return ("explore", None) if plan.what == "hopeless" and action["type"] != "go" else (plan.what, plan.at)
