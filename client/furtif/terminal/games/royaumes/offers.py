"""Each legal action as an item to choose from, with what it costs."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from furtif.client import Action, Prompt
from furtif.protocol import royaumes as r
from furtif.protocol.adventure import CardId
from furtif.terminal.games.royaumes import prices
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, MUTED, dotted, plain

ARROWS = {"right": "→", "down": "↓", "up": "↑"}


class MenuItem(NamedTuple):
    line: Text
    """What matters most comes first."""
    card: CardId | None = None
    """The card that it leads to."""
    fatal: bool = False
    lays: Sequence[r.Placing] = ()


def offers(reading: ViewText, prompt: Prompt) -> list[MenuItem]:
    """One for each legal action."""
    layouts = prompt.layouts or [[] for _ in prompt.legal]
    return [_offer(reading, *each) for each in zip(prompt.legal, prompt.costs, layouts, strict=True)]


def closed_options(reading: ViewText, prompt: Prompt) -> list[Text]:
    """The options of a choice that cannot be taken, each with its condition."""
    if prompt.kind != "choice" or not reading.view.resolving:
        return []
    open_ones = {action.option for action in prompt.legal if isinstance(action, r.Choose)}
    return [
        dotted([reading.words.pick(option.label, MUTED), *reading.condition(option, is_unmet=True)])
        for index, option in enumerate(reading.tiles[reading.view.resolving].card.choices)
        if index not in open_ones
    ]


def _offer(reading: ViewText, action: Action, cost: r.Cost | None, layout: list[r.Placing]) -> MenuItem:
    say, view = reading.words.say, reading.view
    me = view.active or 0
    match action:
        case r.Go() if cost:
            parts = [_destination(reading, action.way, action.to), *prices.price(reading, cost)]
            parts += _on_arriving(reading, reading.tiles[action.to], cost)
            return MenuItem(dotted(parts), action.to, cost.fatal or (cost.together or cost).fatal)
        case r.Place():
            return MenuItem(_laying(reading, action, layout), lays=layout)
        case r.Choose() if cost:
            option = reading.tiles[view.resolving or "0"].card.choices[action.option]
            label = reading.words.pick(option.label, "bold")
            parts = [label, *prices.price(reading, cost), *reading.takes(option), *reading.outcome(option)]
            return MenuItem(dotted(parts), fatal=cost.fatal)
        case r.Split() if cost:
            return MenuItem(dotted(prices.shares(reading, cost)), fatal=cost.fatal)
        case r.Give() | r.Take():
            item, ally = reading.gear(action.item), reading.hero(1 - me)
            return MenuItem(say(f"royaumes.do.{action.type}", item=item, name=ally))
        case r.UseItem():
            use = say("royaumes.do.use", item=reading.gear(action.item))
            return MenuItem(dotted([use, reading.powers(view.gear[action.item])]))
        case r.Revive():
            return MenuItem(say("royaumes.do.revive", count=action.hearts, name=reading.hero(1 - me)))
        case r.Award():
            tile = reading.tiles[view.resolving or "0"]
            return MenuItem(dotted([reading.hero(action.hero), *reading.award(tile)]))
        case r.ChooseBonus():
            gear = view.gear[action.bonus]
            parts = [reading.words.pick(gear.name, "bold"), reading.powers(gear)]
            return MenuItem(dotted(filter(None, parts)))
        case r.Explore() | r.Skip() | r.Wait():
            return MenuItem(say(f"royaumes.do.{action.type}"))
    return MenuItem(plain(action.type))


def _destination(reading: ViewText, way: str, card: CardId) -> Text:
    """A card, and the way to it."""
    tile = reading.tiles[card]
    sign = Text(ARROWS[way]) if way in ARROWS else reading.words.say(f"royaumes.way.{way}")
    return Text(" ").join([sign, reading.title(tile), *reading.need(tile)])


def _on_arriving(reading: ViewText, tile: r.Tile, cost: r.Cost) -> list[Text]:
    """What the card does besides taking hearts, which are in the price."""
    card, cases = tile.card, [cost, cost.together or cost]
    parts = reading.if_failed(card) if any(each.blocked for each in cases) else []
    if not all(each.blocked for each in cases):
        parts += [] if tile.passed else reading.takes(card)
    elif not card.otherwise.go_on:
        return parts
    parts += [*reading.setbacks(card), *reading.offers(tile)]
    if any(each.choice for each in cases):
        parts.append(reading.words.say("royaumes.cost.choice", style=GOLD))
    return parts


def _laying(reading: ViewText, action: r.Place, layout: list[r.Placing]) -> Text:
    """A server of the first release sends no layout: then only the action's own card is named."""
    if not layout:
        return _destination(reading, action.side, action.card)
    ways: dict[CardId, str] = {each.card: each.side for each in sorted(layout, key=lambda each: each.y)}
    ways |= {card: "deck" for card in reading.view.revealed if card not in ways}
    return dotted(_destination(reading, way, card) for card, way in ways.items())
