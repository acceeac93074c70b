import re
from collections.abc import Iterable, Sequence
from string import Formatter

from rich.text import Text

from furtif.client import ConnectionFailed, FurtifError, Refused
from furtif.protocol.adventure import Name, Prose
from furtif.protocol.text import is_control
from furtif.texts import Texts

INK = "#14161d"
PAPER = "#e6e1d3"
MUTED = "#8b90a0"
FAINT = "#4a4f60"
GOLD = "#f0c05a"
RED = "#ff7b72"
GREEN = "#7ddc8c"
SEAT_COLOURS = ("#6cc7ff", "#ffa657", "#d2a8ff", "#6fe0c8", "#ff9bce")
_TAG = re.compile(r" (#[0-9a-f]{4,6})$")
_EMOJI_MODIFIERS = re.compile("(?<=.)[\ufe0e\ufe0f\u200d\U0001f3fb-\U0001f3ff]")
"""Variation selectors, the joiner and skin tones: terminals disagree on the width of what they modify."""


def plain(text: str, style: str = "") -> Text:
    """Text from the network. Our server refuses control characters, but another may not."""
    text = _EMOJI_MODIFIERS.sub("", text)
    return Text.assemble(("".join("�" if is_control(each) else each for each in text), style))


def seat_style(seat: int | None) -> str:
    return MUTED if seat is None else f"bold {SEAT_COLOURS[seat % len(SEAT_COLOURS)]}"


def fit(text: Text, width: int) -> Text:
    """Exactly `width` cells wide, whatever the script."""
    text = text.copy()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def fit_name(name: Text, width: int) -> Text:
    """As `fit`, but the tag that tells look-alike names apart is the last part to be cut."""
    tag = _TAG.search(name.plain)
    if tag is None or name.cell_len <= width:
        return fit(name, width)
    room = width - len(tag[1])
    start = name[: tag.start()]
    start.truncate(max(0, room), overflow="ellipsis" if room > 2 else "crop")
    return fit(Text.assemble(start if room > 0 else "", name[tag.start(1) :]), width)


def dotted(parts: Iterable[Text]) -> Text:
    return Text.assemble((" · ", MUTED)).join(parts)


class Words(Texts):
    """Styled sentences in one language. They are built as `Text`, so users' words never act as markup."""

    def say(self, key: str, variant: str | None = None, /, style: str = "", **values: object) -> Text:
        sentence = Text(style=style)
        for literal, slot, _, _ in Formatter().parse(self.template(key, variant)):
            sentence.append(literal)
            if slot:
                value = values[slot]
                sentence.append(value if isinstance(value, Text) else plain(str(value)))
        return sentence

    def counted(self, key: str, count: int, style: str = "") -> Text:
        return self.say(key, self.plural(count), style, count=count)

    def listed(self, items: Sequence[Text]) -> Text:
        if len(items) < 2:
            return Text().join(items)
        return self.say("and", first=Text(", ").join(items[:-1]), last=items[-1])

    def named(self, key: str, fallback: str) -> Text:
        """For a key made from something that a newer server may have more of."""
        return self.say(key) if key in self.catalogue else plain(fallback)

    def game(self, game: str) -> Text:
        return self.named(f"game.{game}", game)

    def pick(self, wording: Name | Prose | None, style: str = "") -> Text:
        """A pack's own words, in this language."""
        return plain(getattr(wording, self.language, ""), style)

    def failure(self, error: FurtifError) -> Text:
        if isinstance(error, Refused):
            return plain(self.error(error.code, error.message))
        assert isinstance(error, ConnectionFailed)
        return self.say(f"cause.{error.cause}")


class SeatNames:
    """The names of a game's seats, as one reader sees them."""

    def __init__(self, words: Words, names: Sequence[str], me: int | None) -> None:
        self._words, self._names, self.me = words, names, me

    def __len__(self) -> int:
        return len(self._names)

    def name(self, seat: int) -> Text:
        # A new game's names come just before its view, and may be fewer.
        name = self._names[seat] if seat < len(self._names) else ""
        twin = self._names.count(name) > 1
        return plain(f"{seat + 1}·{name}" if twin else name, seat_style(seat))

    def or_you(self, seat: int) -> Text:
        return plain(self._words("you"), seat_style(seat)) if seat == self.me else self.name(seat)

    def all_of(self, seats: Iterable[int]) -> Text:
        return self._words.listed([self.or_you(seat) for seat in seats])

    def does(self, key: str, seat: int, style: str = "", **values: object) -> Text:
        """A sentence whose subject is a seat."""
        return self._words.say(key, "you" if seat == self.me else None, style, name=self.name(seat), **values)
