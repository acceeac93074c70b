from collections.abc import Callable, Sequence

from rich.text import Text
from textual.widget import Widget

from furtif.protocol.royaumes import Tile
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.games.royaumes.wrapping import wrapped
from furtif.terminal.words import GOLD, MUTED, Words

READ_KEY = "l"


def card_text(reading: ViewText, tiles: Sequence[Tile], options: bool, story: bool) -> Text:
    """With `options`, each option of a choice says what it does."""
    cards = (
        [
            reading.heading(tile),
            reading.rules(tile),
            reading.choice(tile, options),
            story and reading.story(tile),
        ]
        for tile in tiles
    )
    return Text("\n\n" if story else "\n").join(
        Text("\n").join(each for each in card if each) for card in cards
    )


class CardPanel(Widget):
    """The cards beside the map. If they do not fit, its last line says how to read the rest."""

    ALLOW_SELECT = False

    def __init__(self, words: Words, clicked: Callable[[], None]) -> None:
        super().__init__(id="card")
        self._words, self._clicked = words, clicked
        self._versions: Sequence[Text] = [Text()]

    def show(self, *versions: Text) -> None:
        """The first of them that fits is shown, or else the start of the last."""
        self._versions = versions
        self.refresh()

    def render(self) -> Text:
        width, height = self.size
        for version in self._versions:
            lines = wrapped(self.app.console, version, width)
            if len(lines) <= height:
                break
        else:
            more = self._words.say("royaumes.read_all", style=MUTED)
            lines[max(0, height - 1) :] = [
                Text.assemble(("… ", MUTED), (READ_KEY, f"bold {GOLD}"), " ", more)
            ]
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self) -> None:
        self._clicked()
