from rich.text import Text
from textual.widget import Widget

from furtif.client import RestView, Room
from furtif.protocol.rest import Preview, RestPlayer
from furtif.terminal.entering import is_lesson
from furtif.terminal.games.rest.cards import label, written
from furtif.terminal.words import (
    FAINT,
    GOLD,
    GREEN,
    INK,
    MUTED,
    RED,
    SeatNames,
    Words,
    fit,
    fit_name,
    seat_style,
)

SQUARES = 10
LIVES = 2
_COUNTS, _STATUS = 11, 12
_OTHER_ROWS = 19
"""What the rest of the screen needs. Lanes get a row between them when there is more."""
_COACH_ROWS = 4
_SHADES = ("#1f2433", "#191d29")


class Track(Widget):
    """The ten squares, with one lane a player, so that who passed whom can be seen."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Track { height: auto; padding: 0 1; text-wrap: nowrap; }"

    def __init__(self, words: Words, room: Room) -> None:
        super().__init__()
        self._words, self._room = words, room
        self._view: RestView | None = None
        self._cast = SeatNames(words, [], None)
        self._preview: Preview | None = None

    def show(self, view: RestView, cast: SeatNames, preview: Preview | None) -> None:
        self._view, self._cast, self._preview = view, cast, preview
        self.refresh(layout=True)

    def render(self) -> Text:
        view, words = self._view, self._words
        if view is None:
            return Text()
        width = self.app.size.width - 2
        cell = max(4, min(8, (width - 15 - _COUNTS - _STATUS) // SQUARES))
        names = max(6, min(26, width - _COUNTS - _STATUS - cell * SQUARES))
        ruler = "".join(str(square).rjust(cell // 2 + 1).ljust(cell) for square in range(1, SQUARES + 1))
        heads = f"{'':{names}} {words('rest.life'):<4} {words('rest.cards'):<5}"
        lines = [Text.assemble((heads, MUTED), _on_squares(Text(ruler, f"bold {MUTED}"), cell))]
        gap = Text.assemble(" " * len(heads), _on_squares(Text(" " * cell * SQUARES), cell))
        other_rows = _OTHER_ROWS + (_COACH_ROWS if is_lesson(self._room) else 0)
        gaps = [gap] if self.app.size.height >= other_rows + 2 * len(view.players) else []
        for seat, player in enumerate(view.players):
            name = Text.assemble("▸" if seat == view.seat else " ", self._cast.name(seat))
            lives = Text.assemble(("●" * (LIVES - player.wounds), RED), ("○" * player.wounds, MUTED))
            counts = Text.assemble("  ", lives, f"{player.cards:>4}   " if player.position else " " * 7)
            lane = _on_squares(self._lane(seat, player, cell), cell)
            status = fit(self._status(view, seat), _STATUS - 1)
            lines += [*gaps, Text.assemble(fit_name(name, names), counts, lane, " ", status)]
        lines += [*gaps, *(line for line in (self._battle(view), self._peeks(view)) if line)]
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

    def _lane(self, seat: int, player: RestPlayer, cell: int) -> Text:
        if player.position is None or player.square is None:
            return Text(" " * cell * SQUARES)
        colour = seat_style(seat).removeprefix("bold ")
        cells = [("·" if column % cell == cell // 2 else " ", FAINT) for column in range(cell * SQUARES)]

        def middle(square: int) -> int:
            return (square - 1) * cell + cell // 2

        def put(square: int, text: str, style: str) -> None:
            cells[middle(square) - 2 : middle(square) + 2] = [(character, style) for character in text]

        def trail(start: int, end: int, stroke: str) -> None:
            if start != end:
                low, high = sorted((middle(start), middle(end)))
                cells[low:high] = [(stroke, colour)] * (high - low)
                cells[middle(start)] = ("○", colour)
                offset, arrow = (-3, "▸") if end > start else (2, "◂")
                cells[middle(end) + offset] = (arrow, colour)

        preview = self._preview if seat == self._cast.me else None
        if preview:
            trail(player.square, preview.square, "┄")
            put(preview.square, f"{label(self._words, preview.card):>3} ", f"bold underline {colour}")
        elif player.path:
            trail(player.path.start, player.path.end, "─")
        put(player.square, f"{label(self._words, player.position):>3} ", f"bold reverse {colour} on {INK}")
        return Text.assemble(*cells)

    def _status(self, view: RestView, seat: int) -> Text:
        say, player, state = self._words.say, view.players[seat], self._room.state
        sitting = next((each for each in self._room.info.seats if each.seat == seat), None)
        has_forfeited = seat in state.result.forfeits if state.result else sitting and sitting.forfeited
        if has_forfeited:
            return say("room.forfeited", style=RED)
        if player.position is None:
            return say("rest.lane.out", style=MUTED)
        if state.result:
            return say("rest.lane.winner", style=f"bold {GOLD}") if seat in state.result.winners else Text()
        if player.shown:
            return say("rest.lane.shown", card=written(self._words, [player.shown]))
        if player.committed:
            return say("rest.lane.committed", style=GREEN)
        if sitting and (sitting.stand_in or not sitting.online):
            return say("room.stand_in" if sitting.stand_in else "room.away", style=RED)
        if seat in state.waiting:
            return self._cast.does("rest.lane.deciding", seat, f"bold {GOLD}" if seat == view.seat else MUTED)
        fighting = view.battle and seat in view.battle.crossers + view.battle.bystanders
        return say("rest.lane.fighting", style=RED) if fighting else Text()

    def _battle(self, view: RestView) -> Text:
        battle, words = view.battle, self._words
        if battle is None:
            return Text()
        title = words("rest.battle" if battle.order else "rest.quick")
        line = Text.assemble((f" {title} ", f"bold reverse {RED} on {INK}"), "  ")
        if battle.to_beat:
            line.append(words.say("rest.to_beat", cards=written(words, battle.to_beat))).append("   ")
        fighters = (self._cast.or_you(seat) for seat in battle.order or battle.leaders)
        return line.append(Text(" → " if battle.order else " × ").join(fighters))

    def _peeks(self, view: RestView) -> Text:
        words, seen = self._words, []
        for seat in dict.fromkeys(peek.seat for peek in view.peeks):
            cards = written(words, (peek.card for peek in view.peeks if peek.seat == seat))
            seen.append(Text.assemble(self._cast.name(seat), " ", cards))
        return Text.assemble(" ", words.say("rest.peeked", cards=Text(", ").join(seen))) if seen else Text()


def _on_squares(row: Text, cell: int) -> Text:
    for square in range(SQUARES):
        row.stylize_before(f"on {_SHADES[square % 2]}", square * cell, (square + 1) * cell)
    return row
