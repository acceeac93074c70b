"""The heroes: a line each above the map, and their whole sheets."""

from rich.text import Text

from furtif.protocol.royaumes import HeroView
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, MUTED, RED, SeatNames, dotted, fit, fit_name

_NAME = 12


def _hearts(hero: HeroView) -> Text:
    drawn = Text.assemble(("♥" * hero.hearts, RED), ("♡" * (hero.max_hearts - hero.hearts), MUTED))
    return Text.assemble(drawn if hero.max_hearts <= 14 else ("♥", RED), f" {hero.hearts}/{hero.max_hearts}")


def _xp(reading: ViewText, hero: HeroView) -> Text:
    box = next((box.xp for box in reading.view.boxes if box.xp > hero.xp), None)
    return reading.words.say("royaumes.card.xp", count=f"{hero.xp}/{box}" if box else hero.xp)


def _who(reading: ViewText, hero: int, players: SeatNames) -> Text:
    """The hero, and their player unless one seat plays alone."""
    heroes, name = reading.view.heroes, reading.hero(hero)
    name.truncate(_NAME, overflow="ellipsis")
    if len({each.seat for each in heroes}) == 1:
        return name
    player = players.or_you(heroes[hero].seat)
    return Text.assemble(name, (f" ({fit_name(player, min(_NAME, player.cell_len)).plain})", MUTED))


def strip(reading: ViewText, players: SeatNames) -> Text:
    """The newest items come first, since the line may be cut."""
    view, lines = reading.view, []
    names = [_who(reading, number, players) for number in range(len(view.heroes))]
    width = max(name.cell_len for name in names)
    for number, hero in enumerate(view.heroes):
        name = Text.assemble("▸" if number == view.active else " ", fit(names[number], width), " ")
        items = Text(", ", MUTED).join(map(reading.gear, reversed(hero.items)))
        lines.append(name + dotted([_hearts(hero), _xp(reading, hero), *([items] if items else [])]))
    return Text("\n").join(lines)


def sheets(reading: ViewText, players: list[str]) -> Text:
    words, view, lines = reading.words, reading.view, []
    for number, hero in enumerate(view.heroes):
        player = words.say("royaumes.sheet.player", style=MUTED, name=players[hero.seat])
        lines.append(dotted([reading.hero(number), _hearts(hero), _xp(reading, hero), player]))
        if hero.spared:
            left = ", ".join(
                f"{words(f'royaumes.harm.{harm}')} {count}" for harm, count in hero.spared.items()
            )
            lines.append(words.say("royaumes.sheet.spared", style=MUTED, left=left))
        for each in hero.bonuses + hero.items:
            gear = view.gear[each]
            parts = [words.pick(gear.name, "bold"), reading.powers(gear), words.pick(gear.text, MUTED)]
            lines.append(Text.assemble("★ " if each in hero.bonuses else "• ", dotted(filter(None, parts))))
        lines.append(Text())
    lines.append(words.say("royaumes.sheet.track", style=f"bold {GOLD}"))
    for box in view.boxes:
        bonuses = Text(" / ").join(map(reading.gear, box.choose))
        lines.append(Text.assemble(fit(words.say("royaumes.card.xp", count=box.xp), 7), bonuses))
    return Text("\n").join([*lines, Text(), words.pick(view.story.credit, MUTED)])
