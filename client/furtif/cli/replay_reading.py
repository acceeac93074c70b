"""For `furtif replay`: a game as text, and the notes that its bots left in the data folder."""

import json
import sys
from functools import cache
from pathlib import Path

from rich.console import Console

from furtif.bots.looking_back import decisions_of
from furtif.bots.notes import Notebook
from furtif.cli import verifying
from furtif.client import Frame
from furtif.games import GAMES, replaying
from furtif.terminal.charset import look_alikes
from furtif.terminal.screens.transcript import transcript
from furtif.terminal.widgets.bot_notes import BotNote, BotNotes
from furtif.terminal.words import Words
from furtif.texts import system_language

_verified = cache(verifying.verified)


def bot_notes(given: str, data: Path) -> BotNotes:
    """Those with something to read. A link is fetched only if there are any."""
    digest = verifying.digest_in(given) if verifying.is_link(given) else _verified(given).digest
    by_step: dict[int, list[BotNote]] = {}
    for seat, notes in Notebook(data).find(digest):
        if seat not in range(len(_verified(given).seats)):
            continue
        for each in decisions_of(_verified(given), seat, notes):
            if (note := each.note) and (note.printed or note.fault):
                told = BotNote(seat, json.dumps(each.played) if each.played else "", note.printed)
                if fault := note.fault:
                    # That of a process that died is what it printed.
                    traceback = "" if fault.kind == "died" else fault.traceback
                    view = json.dumps(fault.view, ensure_ascii=False) if fault.view else ""
                    told = told._replace(fault=str(fault), traceback=traceback, view=view)
                by_step.setdefault(each.step, []).append(told)
    return by_step


def print_as_text(given: str, notes: BotNotes, language: str | None) -> None:
    replay, words = _verified(given), Words(language or system_language())
    names = [seat.name for seat in replay.seats]
    frames = (
        Frame.model_validate(replaying.frame(match, events, None, len(names)))
        for match, events in replaying.steps(GAMES, replay)
    )
    look_alikes(sys.stdout, words)
    console = Console(highlight=False, soft_wrap=True)
    for line in transcript(words, replay.game, names, frames, replay.result.winners, notes):
        console.print(line)
