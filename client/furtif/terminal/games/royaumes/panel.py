from collections.abc import Sequence

from rich.text import Text
from textual.widget import Widget

from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import Tile
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.games.royaumes.wrapping import wrapped
from furtif.terminal.widgets.dialogs import Page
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
    """The text beside the map. If some is left out, its last line says how to read it all."""

    ALLOW_SELECT = False

    def __init__(self, words: Words) -> None:
        super().__init__(id="card")
        self._words = words
        self._versions = [Text()]
        """The first that fits is shown, or else the start of the last."""
        self._in_full = Text()

    def show_cards(self, reading: ViewText, cards: Sequence[CardId]) -> None:
        """Short of space, two cards or a choice to come matter more than the story, which is told later."""
        tiles = [reading.tiles[card] for card in cards]
        self._in_full = card_text(reading, tiles, options=True, story=True)
        self._versions = [self._in_full]
        if len(tiles) > 1 or (tiles[0].card.choices and tiles[0].chosen is None):
            self._versions += [card_text(reading, tiles, options, story=False) for options in (True, False)]
        self.refresh()

    def show_story(self, reading: ViewText, card: CardId, story: Text) -> None:
        """A card's title over one passage: the question of its choice, or what came of that."""
        tile = reading.tiles[card]
        self._versions = [Text("\n").join([reading.heading(tile), story])]
        parts = [*self._versions, reading.rules(tile), reading.choice(tile, in_full=True)]
        self._in_full = Text("\n").join(filter(None, parts))
        self.refresh()

    def open_in_full(self) -> None:
        self.app.push_screen(Page(self._words, self._words.say("do.look"), self._in_full))

    def render(self) -> Text:
        width, height = self.size
        versions = [wrapped(self.app.console, version, width) for version in self._versions]
        lines = versions[0]
        if len(lines) > height:
            lines = next((each for each in versions if len(each) < height), versions[-1])
            more = self._words.say("royaumes.read_all", style=MUTED)
            lines[max(0, height - 1) :] = [
                Text.assemble(("… ", MUTED), (READ_KEY, f"bold {GOLD}"), " ", more)
            ]
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self) -> None:
        self.open_in_full()
