"""Forfeits and called-off games, which can interrupt any game."""

from collections.abc import Sequence

from rich.text import Text

from furtif.client import Event, Result
from furtif.protocol.events import CalledOff, Forfeit
from furtif.terminal.words import GOLD, GREEN, RED, SeatNames, Words


def told(words: Words, cast: SeatNames, events: Sequence[Event]) -> list[Text]:
    """The log's lines for those of the events that interrupt the game."""
    lines = []
    for event in events:
        if isinstance(event, Forfeit):
            lines.append(cast.does(f"forfeit.{event.why}", event.seat, f"bold {RED}"))
        elif isinstance(event, CalledOff) and event.seat is not None:
            lines.append(cast.does(f"called_off.{event.why}", event.seat, f"bold {GOLD}"))
        elif isinstance(event, CalledOff):
            lines.append(words.say(f"called_off.{event.why}", style=f"bold {GOLD}"))
    return lines


def with_interruptions(result: Result, events: Sequence[Event]) -> Result:
    """A replay's result has only its winners, and the rest is in its events."""
    forfeits = [event.seat for event in events if isinstance(event, Forfeit)]
    called_off = next((event.why for event in events if isinstance(event, CalledOff)), None)
    return Result(winners=result.winners, forfeits=forfeits, called_off=called_off)


def verdict(words: Words, cast: SeatNames, result: Result) -> Text | None:
    """None if the game's own rules decided it for this reader."""
    if result.called_off:
        return words.say("verdict.called_off", result.called_off, f"bold {GOLD}")
    if cast.me is not None and cast.me in result.forfeits:
        return cast.does("verdict.forfeited", cast.me, f"bold {RED}")
    if result.forfeits and len(result.forfeits) + len(result.winners) == len(cast):
        style = f"bold {GREEN if cast.me in result.winners else GOLD}"
        return Text("  ").join(cast.does("verdict.by_forfeit", seat, style) for seat in result.winners)
    return None
