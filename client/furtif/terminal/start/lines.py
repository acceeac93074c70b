"""The start menu's lines: what each says, and what it stands for."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from rich.text import Text

from furtif.protocol.adventure import HeroId
from furtif.protocol.discovery import MAX_SERVER_NAME
from furtif.protocol.wire import Level
from furtif.terminal.discovery.neighbours import Found
from furtif.terminal.entering import LESSON, Practice
from furtif.terminal.preferences import MOST_OPPONENTS, Difficulty, Partner, Preferences
from furtif.terminal.words import GOLD, MUTED, Words, fit, plain


class Host(NamedTuple):
    """Run a server for this network, and for the internet too if it `is_shared`."""

    is_shared: bool


Choice = Practice | Host | str
"""A game alone, a server to run, or a server's address or link."""

ADDRESS = "address"
SETTINGS: dict[str, Sequence[object]] = {
    "level": get_args(Level),
    "opponents": range(1, MOST_OPPONENTS + 1),
    "difficulty": get_args(Difficulty),
    "hero": get_args(HeroId),
    "partner": get_args(Partner),
    "bell": (True, False),
}
"""The values of each preference."""
_LABEL = 24


class Line(NamedTuple):
    text: Text
    id: str | None = None
    """A preference's name, a server's URL or another fixed word. None if the line cannot be picked."""
    help: str = ""
    """The key of the sentence that explains it."""
    choice: Choice | None = None


def games_alone(words: Words, chosen: Preferences) -> list[Line]:
    say, level, count = words.say, words(f"level.{chosen.level}"), chosen.opponents

    def game(name: str, pitch: Text, practice: Practice) -> Line:
        text = Text.assemble(fit(say(f"start.{name}", style="bold"), _LABEL), pitch)
        return Line(text, name, f"start.{name}.help", practice)

    def setting(name: str, label: str, value: str) -> Line:
        text = Text.assemble(fit(Text(label), _LABEL), ("◂ ", MUTED), (value, f"bold {GOLD}"), (" ▸", MUTED))
        return Line(text, name, f"start.{name}.help")

    against = say("start.against", words.plural(count), count=count, level=level)
    return [
        Line(say("find.alone", style=GOLD)),
        game("rest", against, chosen.duel()),
        setting("level", f"  {words('start.level')}", level),
        setting("opponents", f"  {words('start.opponents')}", str(count)),
        game("lesson", say("start.lesson.pitch"), LESSON),
        game("royaumes", say("start.royaumes.pitch"), chosen.adventure()),
        setting("difficulty", f"  {words('option.difficulty')}", words(f"value.{chosen.difficulty}")),
        setting("hero", f"  {words('option.hero')}", words(f"value.{chosen.hero}")),
        setting("partner", f"  {words('start.partner')}", words(f"start.partner.{chosen.partner}")),
        setting("bell", words("start.bell"), words("value.yes" if chosen.bell else "value.no")),
    ]


def servers(words: Words, found: Sequence[Found], has_waited: bool) -> list[Line]:
    """`has_waited` is whether a server would have been heard by now."""

    def host(where: str, is_shared: bool) -> Line:
        label, pitch = words.say(f"start.host.{where}", style="bold"), words.say(f"start.host.{where}.pitch")
        return Line(
            Text.assemble(fit(label, _LABEL), pitch), where, f"start.host.{where}.help", Host(is_shared)
        )

    width = min(MAX_SERVER_NAME, max([_LABEL - 2, *(plain(server.name).cell_len for server in found)]))
    lines = [
        Line(words.say("start.friends", style=GOLD)),
        host("nearby", False),
        host("anywhere", True),
        Line(words.say("start.address", style="bold"), ADDRESS, "start.address.help"),
    ]
    for name, url, _ in found:
        text = Text.assemble(fit(plain(name, "bold"), width), "  ", url.removeprefix("http://"))
        lines.append(Line(text, url, "start.server.help", url))
    search = ["find.none", "find.looking"] if has_waited and not found else ["find.looking"]
    return [*lines, Line(Text(" ".join(map(words, search)), MUTED))]
