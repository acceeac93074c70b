"""The room between games: how to join it, who sits where, and the score."""

from rich.text import Text

from furtif.client import Offer, Room, RoomInfo
from furtif.client.address import Address
from furtif.protocol.messages import Seat
from furtif.terminal.widgets import options
from furtif.terminal.words import FAINT, GOLD, MUTED, Words, dotted, fit, plain, seat_style


def name_of(seat: Seat, info: RoomInfo) -> Text:
    twin = sum(each.name == seat.name for each in info.seats) > 1
    return plain(f"{seat.seat + 1}·{seat.name}" if twin else seat.name, seat_style(seat.seat))


def overview(words: Words, room: Room, link: str | None, offer: Offer | None) -> Text:
    """`link` is None at a practice table, which nobody can join."""
    info = room.info
    if link:
        labels = [words.say(key, style=MUTED) for key in ("room.invite", "room.code")]
        width = max(label.cell_len for label in labels) + 2
        lines = [
            Text.assemble(fit(labels[0], width), plain(f'furtif play "{link}"', "bold")),
            Text.assemble(fit(labels[1], width), plain(room.code, f"bold {GOLD}")),
        ]
        if Address.parse(link).is_loopback:
            lines[1].append("  ").append(words.say("room.loopback", style=MUTED))
    else:
        lines = [words.say("room.solo", style=MUTED)]
    taken = {seat.seat: seat for seat in info.seats}
    lines.append(Text())
    for number in range(info.max_seats):
        marker = Text.assemble("▸ " if number == room.seat else "  ", (f"{number + 1}  ", MUTED))
        row = _row(words, room, taken[number]) if number in taken else words.say("room.free", style=FAINT)
        lines.append(Text.assemble(marker, row))
    return Text("\n").join([*lines, Text(), options.summary(words, info, offer)])


def _row(words: Words, room: Room, seat: Seat) -> Text:
    info = room.info
    facts = {
        "you": seat.seat == room.seat,
        "room.host": seat.seat == info.host,
        "room.program": seat.program,
        "room.away": not seat.online,
        "room.stand_in": seat.stand_in,
        "room.ready": seat.ready,
    }
    tags = [words.say(key, style=MUTED) for key, holds in facts.items() if holds]
    if seat.bot:
        tags.append(words.say("room.bot", style=MUTED, level=words(f"level.{seat.bot}")))
    wins = fit(words.counted("room.wins", seat.wins), 14) if info.games else Text()
    return Text.assemble(fit(name_of(seat, info), 24), "  ", wins, dotted(tags))


def score(words: Words, info: RoomInfo) -> Text:
    ranked = sorted(info.seats, key=lambda seat: -seat.wins)
    width = 54 // max(1, len(ranked)) - 3
    names = (fit(name, min(width, name.cell_len)) for name in (name_of(seat, info) for seat in ranked))
    entries = (Text.assemble(name, f" {seat.wins}") for name, seat in zip(names, ranked, strict=True))
    return words.say("room.score", score=dotted(entries))


def what_next(words: Words, room: Room) -> Text:
    info = room.info
    host = next((seat for seat in info.seats if seat.seat == info.host), None)
    if info.status == "playing":
        return words.say("room.playing")
    if info.quick_match and len(info.seats) < info.min_seats:
        return words.say("match.nobody")
    if info.status == "over" and room.seat is not None and not room.is_host:
        return words.say("room.next_game")
    if room.is_host:
        return words.say("room.needs_players" if len(info.seats) < info.min_seats else "room.can_start")
    return words.say("room.host_starts", name=name_of(host, info)) if host else Text()
