from collections.abc import Callable, Mapping

from rich.text import Text
from textual import events
from textual.widget import Widget

from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import Tile
from furtif.terminal.games.royaumes.reading import ICE, ViewText
from furtif.terminal.words import FAINT, GOLD, GREEN, INK, MUTED, RED, fit, plain, seat_style

Spot = tuple[int, int]

_GROUND = {
    "coeur": ("#4a2635", "#3a1f2b"),
    "trefle": ("#24432c", "#1c3423"),
    "carreau": ("#4d3a1c", "#3c2e18"),
    "pique": ("#26364f", "#1e2a3e"),
}
_NARROWEST, _WIDEST, _TALLEST = 7, 12, 4
_LANDMARKS = ("0", "1", "9", "ace")


class Map(Widget):
    """The kingdom's map. Cards shrink as it grows, and then it scrolls to keep the action in sight."""

    ALLOW_SELECT = False

    def __init__(self, clicked: Callable[[CardId], None]) -> None:
        super().__init__()
        self._clicked = clicked
        self._reading: ViewText | None = None
        self._cards: dict[Spot, CardId] = {}
        self._marked: set[CardId] = set()
        self._focus: Spot = (0, 0)
        self._hero: Spot = (0, 0)
        self._corner: Spot = (0, 0)
        self._cell: Spot = (_NARROWEST, 1)

    def show(
        self, reading: ViewText, ghosts: Mapping[CardId, Spot], marked: CardId | None, focus: CardId
    ) -> None:
        """`ghosts` are cards that the picked action would lay."""
        spots = {
            tile.id: (tile.x, tile.y)
            for tile in reading.view.tiles
            if tile.x is not None and tile.y is not None
        }
        spots |= ghosts
        self._reading, self._cards = reading, {spot: card for card, spot in spots.items()}
        self._marked = {*ghosts, *([marked] if marked else [])}
        self._hero, self._focus = spots[focus], spots[marked if marked in spots else focus]
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        spot = ((event.x - 1) // self._cell[0] + self._corner[0], event.y // self._cell[1] + self._corner[1])
        if spot in self._cards:
            self._clicked(self._cards[spot])

    def render(self) -> Text:
        if self._reading is None or not self.size:
            return Text()
        # Room is kept for the cards that the hero could lay.
        across, down = (
            max(3, self._hero[axis] + 2, *(spot[axis] + 1 for spot in self._cards)) for axis in (0, 1)
        )
        room = max(_NARROWEST, self.size.width - 2)
        width = max(_NARROWEST, min(_WIDEST, room // across))
        height = max(1, min(_TALLEST, self.size.height // down))
        columns, rows = room // width, self.size.height // height
        left = max(0, min(self._focus[0] + 2, across) - columns)
        top = max(0, min(self._focus[1] + 2, down) - rows)
        self._cell, self._corner = (width, height), (left, top)
        lines = []
        for y in range(top, top + rows):
            cells = [self._drawn((x, y), width, height) for x in range(left, left + columns)]
            used = [x for x, row in self._cards if row == y] or [left]
            before = Text("‹" if min(used) < left else " ", MUTED)
            after = Text("›" * (max(used) >= left + columns), MUTED)
            lines += [Text().join([before, *(cell[row] for cell in cells), after]) for row in range(height)]
        return Text("\n", no_wrap=True).join(lines)

    def _drawn(self, spot: Spot, width: int, height: int) -> list[Text]:
        assert self._reading
        blank, inner = Text(" " * width), width - 1
        if spot not in self._cards:
            return [Text.assemble(("·".center(width), FAINT)), *[blank] * (height - 1)]
        tile = self._reading.tiles[self._cards[spot]]
        face = self._face(tile, inner, height - (height > 2))
        ground = _GROUND[self._reading.view.kingdom.id][sum(spot) % 2]
        for line in face:
            line.stylize_before(f"on {ground}")
        mark = Text.assemble(("◂" if tile.id in self._marked else " ", f"bold {GOLD}"))
        if tile.id in self._marked:
            for line in face:
                line.stylize("on #6b5a22")
        return [*(Text.assemble(line, mark) for line in face), *[blank] * (height - len(face))]

    def _face(self, tile: Tile, width: int, height: int) -> list[Text]:
        assert self._reading
        reading, card = self._reading, tile.card
        here = [number for number, hero in enumerate(reading.view.heroes) if hero.at == tile.id]
        pawns = [self._pawn(number) for number in here]
        emblem = fit(plain(card.emblem or reading.rank(tile)), 2)
        rank = Text(reading.rank(tile) if card.emblem else "", MUTED)
        signs = (("≡", card.ladder, GOLD), ("∩", card.tunnel, GOLD), ("*", card.snow, ICE))
        icons = [Text.assemble((sign, f"bold {colour}")) for sign, present, colour in signs if present]
        badge = _badge(tile)
        if height == 1:
            what = Text().join(pawns) or (rank if rank and tile.id in _LANDMARKS else badge)
            return [_spread(Text.assemble(emblem, what), Text().join(icons), width)]
        lines = [
            _spread(emblem, Text.assemble(*icons, rank), width),
            _spread(Text().join(pawns), badge, width),
        ]
        if height > 2:
            lines.insert(1, fit(reading.words.pick(card.title), width))
        return lines

    def _pawn(self, number: int) -> Text:
        assert self._reading
        standing = self._reading.view.heroes[number].hearts
        initial = self._reading.hero(number).plain[0] if standing else "†"
        return Text.assemble((initial, f"reverse {seat_style(number)} on {INK}"))


def _spread(left: Text, right: Text, width: int) -> Text:
    return fit(Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right), width)


def _badge(tile: Tile) -> Text:
    """The card's damage, and a sign while it has something to give or to ask."""
    card = tile.card
    gives = any(getattr(card, kind) and kind not in tile.given for kind in ("heal", "items", "xp"))
    harm = f"−{card.combat + card.trial}" if card.combat or card.trial else ""
    is_unsure = bool(card.luck or (card.choices and tile.chosen is None))
    sign = ("!", f"bold {GOLD}") if tile.needed else ("+" * (gives and not is_unsure), f"bold {GREEN}")
    return Text.assemble((harm, RED), ("?" * is_unsure, "bold"), sign)
