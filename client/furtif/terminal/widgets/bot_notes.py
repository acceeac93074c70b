"""What the user's own bot printed or did wrong at a decision of a replay."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from furtif.terminal.words import MUTED, RED, Words, plain


class BotNote(NamedTuple):
    seat: int
    played: str
    """Its action in JSON; empty if it did not get to play."""
    printed: str
    fault: str = ""
    traceback: str = ""
    view: str = ""

    def summary(self, words: Words) -> list[Text]:
        """Its fault first, for a panel that may have room for no more."""
        fault = [words.say("notes.fault", style=f"bold {RED}", fault=self.fault)] if self.fault else []
        return [*fault, *map(plain, self.printed.splitlines())]

    def whole(self, words: Words) -> list[Text]:
        lines = [*self.summary(words), *(plain(line, RED) for line in self.traceback.splitlines())]
        if self.view:
            lines.append(words.say("notes.view", style=MUTED, view=self.view))
        if self.played:
            key = "notes.played_instead" if self.fault else "notes.played"
            lines.append(words.say(key, style=MUTED, action=self.played))
        return lines


BotNotes = Mapping[int, Sequence[BotNote]]
"""By the step at which the bot was deciding."""
