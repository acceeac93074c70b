"""A prompt's `Cost` in words: who pays what, alone and together."""

from rich.text import Text

from furtif.protocol.royaumes import Cost, Payment
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, MUTED, RED

_PRICE = f"bold {RED}"


def price(reading: ViewText, cost: Cost) -> list[Text]:
    """Nothing for what is free. Two prices if it matters whether the other hero comes too."""
    alone, other = _parts(reading, cost), cost.together
    if other is None or (together := _parts(reading, other)) == alone:
        return alone
    say, ally = reading.words.say, reading.hero(1 - (reading.view.active or 0))
    if cost.most and _is_only_shared(cost, other):
        return [say("royaumes.cost.shared_if", name=ally, price=alone[0]), *alone[1:]]
    free = say("royaumes.cost.free", style=MUTED)
    return [
        say("royaumes.cost.alone", name=ally, price=Text(", ").join(alone) or free),
        say("royaumes.cost.together", name=ally, price=Text(", ").join(together) or free),
    ]


def _is_only_shared(alone: Cost, together: Cost) -> bool:
    """Whether company changes nothing, except that the heroes are asked to split the hearts."""

    def terms(cost: Cost) -> tuple[int, ...]:
        return cost.least, cost.most, cost.fatal, cost.blocked, sum(each.spares for each in cost.pays)

    return terms(alone) == terms(together) and all(each.hero is None for each in together.pays)


def shares(reading: ViewText, cost: Cost) -> list[Text]:
    """The price of a `split`, which names both heroes even if one pays nothing."""
    me, say = reading.view.active or 0, reading.words.say
    parts = [
        say("royaumes.cost.hero", style=RED if lost else MUTED, name=reading.hero(hero), count=lost)
        for hero, lost in sorted([(me, cost.most), (1 - me, cost.ally)])
    ]
    return [*parts, *_fatal(reading, cost), *_protections(reading, cost, named=True)]


def _parts(reading: ViewText, cost: Cost) -> list[Text]:
    named = cost.shared or any(each.hero != reading.view.active for each in cost.pays)
    hearts = Text(" ").join([*_hearts(reading, cost, named), *_fatal(reading, cost)])
    blocked = [reading.words.say("royaumes.cost.blocked", style=GOLD)] if cost.blocked else []
    return list(filter(None, [hearts, *_protections(reading, cost, named), *blocked]))


def _hearts(reading: ViewText, cost: Cost, named: bool) -> list[Text]:
    say, pays = reading.words.say, [each for each in cost.pays if each.most]
    if not cost.most:
        return []
    if not (pays and named):  # a server of the first release gives only the total
        return [say("royaumes.cost", "shared" if cost.shared else None, _PRICE, count=_amount(cost))]
    own = [(each.hero, _amount(each)) for each in pays if each.hero is not None]
    if len(own) == 2 and own[0][1] == own[1][1]:
        parts = [say("royaumes.cost.each", style=_PRICE, count=own[0][1])]
    else:
        parts = [say("royaumes.cost.hero", style=_PRICE, name=reading.hero(who), count=n) for who, n in own]
    parts += [say("royaumes.cost.shared", style=_PRICE, count=_amount(p)) for p in pays if p.hero is None]
    return [Text(", ").join(parts)]


def _amount(lost: Cost | Payment) -> str:
    return f"{lost.least}…{lost.most}" if lost.least < lost.most else str(lost.most)


def _protections(reading: ViewText, cost: Cost, named: bool) -> list[Text]:
    say, own = reading.words.say, [each.spares for each in cost.pays if each.spares]
    if len(own) == 2 and own[0] == own[1] and all(each.hero is not None for each in cost.pays):
        return [say("royaumes.cost.spares.each", style=GOLD, count=own[0])]
    return [
        say("royaumes.cost.spares.hero", style=GOLD, name=reading.hero(each.hero), count=each.spares)
        if named and each.hero is not None
        else say("royaumes.cost.spares", style=GOLD, count=each.spares)
        for each in cost.pays
        if each.spares
    ]


def _fatal(reading: ViewText, cost: Cost) -> list[Text]:
    variant = "maybe" if cost.least < cost.most else None
    return [reading.words.say("royaumes.cost.fatal", variant, f"bold reverse {RED}")] if cost.fatal else []
