"""Says what follows from leaving a room, or from being away from it. docs/leaving.md has the rules."""

import math

from rich.text import Text

from furtif.client import Client, Left, Room
from furtif.terminal.stakes import own_seat, place_in_queue, stake
from furtif.terminal.widgets import endings
from furtif.terminal.words import GOLD, MUTED, RED, SeatNames, Words, plain


def if_away(words: Words, room: Room, player: str) -> Text:
    """What going to the lobby or quitting does."""
    at_stake, info = stake(room), room.info
    match at_stake:
        case "void" | "forfeit":
            return words.say(f"going.{at_stake}")
        case "watching":
            return words.say("away.queued" if place_in_queue(room, player) else "leaving.watching")
        case "free" if info.quick_match and info.status == "waiting":
            return words.say("meanwhile.seeking")
        case "free" if info.status == "playing":
            return words.say("away.out")
        case "free":
            return words.say("away.seat", "host" if room.is_host else None)
        case "stand_in" if not info.options.get("timer"):
            return words.say("meanwhile.awaited")
    return words.say(f"meanwhile.{at_stake}")


def news_of(words: Words, room: Room) -> Text | None:
    """What a player should know of a room that is not on their screen."""
    seat, result = own_seat(room), room.state.result
    if seat is None:
        return None
    news = None
    if result:
        news = endings.verdict(words, SeatNames(words, room.info.lineup, room.seat), result)
    elif seat.forfeited:
        news = words.say("verdict.forfeited.you", style=f"bold {RED}")
    elif (seconds := room.forfeits_in(seat.seat)) is not None:
        key = "room.void_in.you" if seat.on_leaving == "void" else "room.forfeits_in.you"
        news = words.say(key, style=f"bold {RED}", count=math.ceil(seconds))
    elif seat.stand_in:
        news = words.say("meanwhile.bot_plays", style=GOLD)
    elif room.prompt and seat.on_leaving == "stand_in":
        news = words.say("meanwhile.awaited", style=GOLD)
    return news and in_room(room, news)


def in_room(room: Room, sentence: Text) -> Text:
    return Text.assemble(plain(room.code, "bold"), (" · ", MUTED), sentence)


def put_out(words: Words, client: Client, left: Left) -> Text | None:
    """None if the player left by themselves. Only the reply to `hello` tells a ban from a removal."""
    if left.why == "left":
        return None
    if left.why == "broken":
        return words.say("left.broken", style=f"bold {RED}")
    is_barred = any(each.room == left.room and each.why == "banned" for each in client.exits)
    return exit_from(words, left.room, "banned" if is_barred else left.cause or left.why)


def exit_from(words: Words, code: str, why: str) -> Text:
    return words.say(f"exit.{why}", style=f"bold {RED}", code=code)
