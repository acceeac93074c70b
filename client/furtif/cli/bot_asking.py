"""`furtif bot ask`: finds the decision that is meant, and tells the bot's answer."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

import typer

from furtif.bots.asking_again import ask_again, lead_up, requests
from furtif.bots.faults import Fault, LoadFailure
from furtif.bots.loading import Bot
from furtif.bots.looking_back import PastDecision, decisions_of
from furtif.bots.notes import Note, Notebook
from furtif.bots.program_process import line_of
from furtif.cli.verifying import verified
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import Replay
from furtif.system.failure import Failure

_MOST_STEPS_LISTED = 12


def ask(
    bot: Bot, given: str, step: int | None, who: str | None, fresh: bool, as_input: bool, data: Path
) -> None:
    replay = verified(given)
    notes = {each.seat: each.decisions for each in Notebook(data).find(replay.digest)}
    seat = _seat_of(bot, replay, notes) if who is None else _seat_called(who, replay)
    name, past = replay.seats[seat].name, decisions_of(replay, seat, notes.get(seat, ()))
    index = _index_at(step, past, name)
    seed, asked = lead_up(past[: index + 1])
    asked = asked[-1:] if fresh else asked
    if as_input:
        for request in requests(seed, asked):
            print(line_of(request, seed))
        return
    decision = past[index]
    print(f"Step {decision.step}: {name}, in seat {seat}, is asked: {decision.observation.prompt['kind']}.")
    if decision.note and decision.note.fault:
        print(f"In the game: {decision.note.fault}")
    elif decision.played:
        print(f"In the game: {json.dumps(decision.played)}")
    try:
        answer = ask_again(bot, seed, asked)
    except LoadFailure as failure:
        answer = failure.fault
    if not isinstance(answer, Fault):
        print(f"Now:         {json.dumps(answer)}{' (the same)' if answer == decision.played else ''}")
    elif not answer.cause.startswith("BdbQuit"):  # the debugger's `quit`
        print(f"{answer.traceback}\n" if answer.traceback else "", end="", file=sys.stderr)
        print(f"Now:         {answer}")
        raise typer.Exit(1)


def _seat_of(bot: Bot, replay: Replay, notes: Mapping[int, list[Note]]) -> int:
    """The one seat that has notes here, or the bot's name, or both."""
    everyone = range(len(replay.seats))
    named = [seat for seat in everyone if replay.seats[seat].name in (bot.name[:MAX_NAME], bot.path.stem)]
    for seats in (list(notes), named, [seat for seat in named if seat in notes], everyone):
        if len(seats) == 1:
            return seats[0]
    raise Failure(f"say whose decision it is, with --seat: {_listed(replay)}")


def _seat_called(who: str, replay: Replay) -> int:
    by_number = [seat for seat in range(len(replay.seats)) if who == str(seat)]
    seats = by_number or [seat for seat, each in enumerate(replay.seats) if each.name == who]
    if len(seats) != 1:
        raise Failure(f"--seat takes one of: {_listed(replay)}")
    return seats[0]


def _listed(replay: Replay) -> str:
    return ", ".join(f"{seat} ({each.name})" for seat, each in enumerate(replay.seats))


def _index_at(step: int | None, past: list[PastDecision], name: str) -> int:
    for index, each in enumerate(past):
        if (each.note and each.note.fault) if step is None else step in each.steps:
            return index
    if not past:
        raise Failure(f"{name} had no decision to make in that game")
    nearest = sorted(past, key=lambda each: abs(each.step - (step or 0)))[:_MOST_STEPS_LISTED]
    steps = ", ".join(map(str, sorted(each.step for each in nearest)))
    problem = "give a --step" if step is None else f"{name} has nothing to decide at step {step}"
    raise Failure(f"{problem}; {name} decides at {steps}{' and others' if len(nearest) < len(past) else ''}")
