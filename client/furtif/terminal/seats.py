"""The room between games: how to join it, who sits where, and the score."""

from rich.text import Text

from furtif.client import Room, RoomInfo
from furtif.protocol.messages import Seat
from furtif.terminal import options
from furtif.terminal.words import FAINT, GOLD, MUTED, Words, dotted, fit, plain, seat_style


def name_of(seat: Seat) -> Text:
    return plain(seat.name, seat_style(seat.seat))


def overview(words: Words, room: Room, link: str | None) -> Text:
    """`link` is None at a practice table, which nobody can join."""
    info = room.info
    if link:
        labels = [words.say(key, style=MUTED) for key in ("room.invite", "room.code")]
        width = max(label.cell_len for label in labels) + 2
        lines = [
            Text.assemble(fit(labels[0], width), plain(f'furtif play "{link}"', "bold")),
            Text.assemble(fit(labels[1], width), plain(room.code, f"bold {GOLD}")),
        ]
    else:
        lines = [words.say("room.solo", style=MUTED)]
    taken = {seat.seat: seat for seat in info.seats}
    lines.append(Text())
    for number in range(info.max_seats):
        marker = Text.assemble("▸ " if number == room.seat else "  ", (f"{number + 1}  ", MUTED))
        row = _row(words, room, taken[number]) if number in taken else words.say("room.free", style=FAINT)
        lines.append(Text.assemble(marker, row))
    return Text("\n").join([*lines, Text(), options.summary(words, info)])


def _row(words: Words, room: Room, seat: Seat) -> Text:
    info = room.info
    facts = {
        "you": seat.seat == room.seat,
        "room.host": seat.seat == info.host,
        "room.away": not seat.online,
        "room.stand_in": seat.stand_in,
        "room.ready": seat.ready,
    }
    tags = [words.say(key, style=MUTED) for key, holds in facts.items() if holds]
    if seat.bot:
        tags.append(words.say("room.bot", style=MUTED, level=words(f"level.{seat.bot}")))
    wins = fit(words.counted("room.wins", seat.wins), 14) if info.games else Text()
    return Text.assemble(fit(name_of(seat), 24), "  ", wins, dotted(tags))


def score(words: Words, info: RoomInfo) -> Text:
    ranked = sorted(info.seats, key=lambda seat: -seat.wins)
    width = 54 // max(1, len(ranked)) - 3
    names = (fit(name_of(seat), min(width, name_of(seat).cell_len)) for seat in ranked)
    entries = (Text.assemble(name, f" {seat.wins}") for name, seat in zip(names, ranked, strict=True))
    return words.say("room.score", score=dotted(entries))


def what_next(words: Words, room: Room) -> Text:
    info = room.info
    host = next((seat for seat in info.seats if seat.seat == info.host), None)
    if info.status == "playing":
        return words.say("room.playing")
    if room.is_host:
        return words.say("room.needs_players" if len(info.seats) < info.min_seats else "room.can_start")
    return words.say("room.host_starts", name=name_of(host)) if host else Text()
