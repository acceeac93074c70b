"""The room between games: how to join it, who sits where, and the score."""

from rich.text import Text

from furtif.client import Client, Room, RoomInfo
from furtif.client.address import Address
from furtif.protocol.messages import Seat
from furtif.terminal.widgets import invitation, options
from furtif.terminal.words import FAINT, GOLD, MUTED, Words, dotted, fit, fit_name, plain, seat_style

_LINE = 76


def name_of(seat: Seat, info: RoomInfo) -> Text:
    twin = sum(each.name == seat.name for each in info.seats) > 1
    return plain(f"{seat.seat + 1}·{seat.name}" if twin else seat.name, seat_style(seat.seat))


def _ways_in(words: Words, room: Room, client: Client) -> list[Text]:
    link, tunnel = client.invitation(room), client.links.tunnel
    is_private = Address.parse(link).is_loopback
    code = Text.assemble(plain(room.code, f"bold {GOLD}"))
    if tunnel:  # a tunnel's link is too long for a label, and is mostly for browsers
        nearby = invitation.nearby_link(client, room) if tunnel == "open" else None if is_private else link
        above = [plain(link, "bold") if tunnel == "open" else invitation.tunnel_status(words, client)]
        rows = {"room.nearby": plain(nearby or ""), "room.code": code}
    else:
        above, rows = [], {"room.invite": plain(f'furtif play "{link}"', "bold"), "room.code": code}
        if is_private:
            code.append("  ").append(words.say("room.loopback", style=MUTED))
    width = max(words.say(key).cell_len for key in rows) + 2
    return above + [
        Text.assemble(fit(words.say(key, style=MUTED), width), row) for key, row in rows.items() if row
    ]


def overview(words: Words, room: Room, client: Client, is_solo: bool) -> Text:
    """Nobody can join a practice table, which `is_solo`."""
    info, offer = room.info, client.games.get(room.info.game)
    lines = [words.say("room.solo", style=MUTED)] if is_solo else _ways_in(words, room, client)
    taken = {seat.seat: seat for seat in info.seats}
    lines.append(Text())
    for number in range(info.max_seats):
        marker = Text.assemble("▸ " if number == room.seat else "  ", (f"{number + 1}  ", MUTED))
        row = _row(words, room, taken[number]) if number in taken else words.say("room.free", style=FAINT)
        lines.append(Text.assemble(marker, row))
    return Text("\n").join([*lines, _spectators(words, info), options.summary(words, info, offer)])


def _spectators(words: Words, info: RoomInfo) -> Text:
    """One line, which is blank if there are none. The queue comes first."""
    names = [
        Text.assemble(plain(each.name), f" ({words('people.queued', place=place)})" if each.queued else "")
        for place, each in enumerate(info.watchers, 1)
    ]
    line = dotted([words.say("people.spectators", style=MUTED), *names]) if names else Text()
    line.truncate(_LINE, overflow="ellipsis")
    return line


def holding_up(room: Room) -> list[Seat]:
    """The other players whose presence or word a rated game still needs."""
    info = room.info
    if not info.options.get("rated") or info.status == "playing":
        return []
    others = (seat for seat in info.seats if seat.seat != room.seat and "agreed" in seat.model_fields_set)
    return [seat for seat in others if not (seat.agreed and seat.online)]


def must_agree(room: Room) -> bool:
    """Whether a rated room's first game needs your word. The host gives theirs by starting it."""
    info = room.info
    mine = (seat for seat in info.seats if seat.seat == room.seat and "agreed" in seat.model_fields_set)
    is_asked = info.options.get("rated") and info.status == "waiting" and not room.is_host
    return bool(is_asked) and any(not seat.agreed for seat in mine)


def _row(words: Words, room: Room, seat: Seat) -> Text:
    info = room.info
    is_asked = "agreed" in seat.model_fields_set and not seat.bot and seat.seat != info.host
    needs_word = is_asked and info.options.get("rated") and info.status == "waiting"
    facts = {
        "you": seat.seat == room.seat,
        "room.host": seat.seat == info.host,
        "room.program": seat.program,
        "room.away": not seat.online,
        "room.stand_in": seat.stand_in,
        "room.ready": seat.ready and not needs_word,
        "room.agreed": needs_word and seat.agreed,
        "room.not_agreed": needs_word and not seat.agreed,
        "room.forfeited": seat.forfeited,
    }
    tags = [words.say(key, style=MUTED) for key, holds in facts.items() if holds]
    if seat.bot:
        tags.append(words.say("room.bot", style=MUTED, level=words(f"level.{seat.bot}")))
    wins = fit(words.counted("room.wins", seat.wins), 14) if info.games else Text()
    return Text.assemble(fit_name(name_of(seat, info), 24), "  ", wins, dotted(tags))


def score(words: Words, info: RoomInfo) -> Text:
    ranked = sorted(info.seats, key=lambda seat: -seat.wins)
    width = 54 // max(1, len(ranked)) - 3
    names = (fit_name(name, min(width, name.cell_len)) for name in (name_of(seat, info) for seat in ranked))
    entries = (Text.assemble(name, f" {seat.wins}") for name, seat in zip(names, ranked, strict=True))
    return words.say("room.score", score=dotted(entries))


def waiting_for(words: Words, info: RoomInfo, late: list[Seat]) -> Text:
    """For a rated game, whose absent players are named first: they cannot agree."""
    absent = [seat for seat in late if not seat.online]
    names = words.listed([name_of(seat, info) for seat in absent or late])
    return words.say("room.awaits_return" if absent else "room.awaits_agreement", names=names)


def what_next(words: Words, room: Room) -> Text:
    info = room.info
    host = next((seat for seat in info.seats if seat.seat == info.host), None)
    if info.status == "playing":
        return words.say("room.playing")
    if info.awaited:
        return words.say("challenge.awaited", name=plain(info.awaited, "bold"))
    if info.quick_match and len(info.seats) < info.min_seats:
        return words.say("match.nobody")
    if must_agree(room):
        return words.say("room.ask_agree", style="bold")
    if late := holding_up(room):
        return waiting_for(words, info, late)
    if info.status == "over" and room.seat is not None and not room.is_host:
        return words.say("room.next_game")
    if room.is_host:
        return words.say("room.needs_players" if len(info.seats) < info.min_seats else "room.can_start")
    return words.say("room.host_starts", name=name_of(host, info)) if host else Text()
