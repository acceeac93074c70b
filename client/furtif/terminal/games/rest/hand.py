from collections.abc import Callable, Collection, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.widget import Widget

from furtif.terminal.games.rest.cards import ON_DARK, ON_PAPER, SIGN, label, rank_of
from furtif.terminal.words import GOLD, Words

ROWS = 4
_FACE, _PICKED_FACE, _DARK_FACE = "#e9e4d6", "#ffe9a8", "#2a2e3c"


class Hand(Widget):
    """Your cards. A picked one is raised and an unusable one dimmed, so colour is never the only sign."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Hand { height: 4; padding: 0 1; }"

    def __init__(self, words: Words, clicked: Callable[[str], None]) -> None:
        super().__init__()
        self._words, self._clicked = words, clicked
        self._cards: Sequence[str] = ()
        self._raised: Collection[object] = ()
        self._usable: Collection[object] | None = None

    def show(
        self, cards: Sequence[str], raised: Collection[object], usable: Collection[object] | None
    ) -> None:
        """`usable` is None when there is no card to choose."""
        self._cards, self._raised, self._usable = cards, raised, usable
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for card, region in zip(self._cards, self._regions(), strict=True):
            if offset is not None and region.contains_point(offset):
                self._clicked(card)

    def _regions(self) -> list[Region]:
        """Cards get narrower as the hand grows, and in the end become rows of labels."""
        count = len(self._cards)
        pitch = min(6, (self.size.width + 1) // max(1, count))
        if pitch >= 3:
            return [Region(index * pitch, 0, pitch - 1, ROWS) for index in range(count)]
        across = max(1, (self.size.width + 1) // 5)
        return [Region(index % across * 5, index // across, 4, 1) for index in range(count)]

    def render(self) -> Text:
        rows = [Text() for _ in range(ROWS)]
        for card, region in zip(self._cards, self._regions(), strict=True):
            for row, piece in zip(rows[region.y :], self._drawn(card, region), strict=False):
                row.append(" " * (region.x - row.cell_len)).append(piece)
        return Text("\n", no_wrap=True).join(rows)

    def _drawn(self, card: str, region: Region) -> list[Text]:
        raised, suit, width = card in self._raised, card[1], region.width
        usable = self._usable is None or card in self._usable
        # Reversed, so that the face is still solid where there is no colour.
        style = f"bold reverse {_PICKED_FACE if raised else _FACE} on {ON_PAPER[suit]}"
        style = style if usable else f"dim {ON_DARK[suit]} on {_DARK_FACE}"
        if region.height == 1:
            return [Text.assemble(("▲" if raised else " ", GOLD), (label(self._words, card).rjust(3), style))]
        rank = rank_of(self._words, card)
        face = [
            Text.assemble((line, style))
            for line in (rank.ljust(width), SIGN[suit].center(width), rank.rjust(width))
        ]
        return [*face, Text.assemble(("▲".center(width), GOLD))] if raised else [Text(), *face]
