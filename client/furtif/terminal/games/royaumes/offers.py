"""Each legal action as a line to choose from, with what it costs."""

from typing import NamedTuple

from rich.text import Text

from furtif.client import Action
from furtif.protocol import royaumes as r
from furtif.protocol.adventure import CardId
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, MUTED, RED, dotted, plain

ARROWS = {"right": "→", "down": "↓", "up": "↑"}

Spot = tuple[int, int]


class MenuItem(NamedTuple):
    action: Action
    line: Text
    card: CardId | None = None
    """The card that it leads to."""
    fatal: bool = False


def offer_of(reading: ViewText, action: Action, cost: r.Cost | None) -> MenuItem:
    say, view = reading.words.say, reading.view
    me = view.active or 0
    match action:
        case r.Go() if cost:
            tile = reading.tiles[action.to]
            way = Text(ARROWS[action.way]) if action.way in ARROWS else say(f"royaumes.way.{action.way}")
            price = _price(reading, cost, action.way not in ARROWS)
            gains = [say("royaumes.cost.blocked", style=GOLD)] if cost.blocked else reading.offers(tile)
            line = dotted([Text.assemble(way, " ", reading.title(tile)), *([price] if price else []), *gains])
            return MenuItem(action, line, action.to, cost.fatal)
        case r.Place():
            laid = placed(view, action)
            ways = {
                card: ARROWS["right" if spot[1] == _spot(view)[1] else "down"] for card, spot in laid.items()
            }
            cards = sorted(view.revealed, key=lambda card: (card not in ways, ways.get(card)))
            titles = (
                Text.assemble(
                    ways.get(card, say("royaumes.way.deck")), " ", reading.title(reading.tiles[card])
                )
                for card in cards
            )
            return MenuItem(action, Text("   ").join(titles))
        case r.Split() if cost:
            shares = ((me, cost.most), (1 - me, cost.ally))
            parts = [
                Text.assemble(reading.hero(hero), (f" −{lost}♥", RED if lost else MUTED))
                for hero, lost in sorted(shares)
            ]
            parts += [_fatal(reading, cost)] if cost.fatal else []
            return MenuItem(action, dotted(parts), fatal=cost.fatal)
        case r.Give() | r.Take():
            item, ally = reading.gear(action.item), reading.hero(1 - me)
            return MenuItem(action, say(f"royaumes.do.{action.type}", item=item, name=ally))
        case r.Revive():
            return MenuItem(action, say("royaumes.do.revive", count=action.hearts, name=reading.hero(1 - me)))
        case r.Award():
            gains = reading.offers(reading.tiles[view.resolving or "0"])
            return MenuItem(action, dotted([reading.hero(action.hero), *gains]))
        case r.ChooseBonus():
            gear = view.gear[action.bonus]
            return MenuItem(action, dotted([reading.words.pick(gear.name, "bold"), reading.powers(gear)]))
        case r.Explore() | r.Skip() | r.Wait():
            return MenuItem(action, say(f"royaumes.do.{action.type}"))
    return MenuItem(action, plain(action.type))


def placed(view: r.RoyaumesView, action: r.Place) -> dict[CardId, Spot]:
    """Where an action would lay the revealed cards."""
    x, y = _spot(view)
    taken = {(tile.x, tile.y) for tile in view.tiles}
    spots = [(x + 1, y), (x, y + 1)][:: 1 if action.side == "right" else -1]
    cards = sorted(view.revealed, key=lambda card: card != action.card)
    return dict(zip(cards, (spot for spot in spots if spot not in taken), strict=False))


def _spot(view: r.RoyaumesView) -> Spot:
    here = next(tile for tile in view.tiles if tile.id == view.heroes[view.active or 0].at)
    return here.x or 0, here.y or 0


def _fatal(reading: ViewText, cost: r.Cost) -> Text:
    return reading.words.say(
        "royaumes.cost.fatal", "maybe" if cost.least < cost.most else None, f"bold reverse {RED}"
    )


def _price(reading: ViewText, cost: r.Cost, toll: bool) -> Text:
    if not cost.most:
        return Text()
    amount = f"{cost.least}…{cost.most}" if cost.least < cost.most else cost.most
    view = reading.view
    may_follow = any(
        hero.hearts and not hero.plan for number, hero in enumerate(view.heroes) if number != view.active
    )
    party = None if toll else "shared" if cost.shared else "alone" if may_follow else None
    price = reading.words.say("royaumes.cost", party, f"bold {RED}", count=amount)
    return Text.assemble(price, " ", _fatal(reading, cost)) if cost.fatal else price
