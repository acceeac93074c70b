"""What `furtif bot run` says as its games go by."""

import sys
from collections.abc import Sequence
from textwrap import indent

from furtif.bots.faults import Fault, LoadFailure
from furtif.bots.program import joined
from furtif.bots.wording import CALLED_OFF, counted
from furtif.client import Rating


class RunLog:
    """Prints each fault, result, replay and rating."""

    def __init__(self, bot: str = "", flags: Sequence[str] = ()) -> None:
        """Both are as they were typed, for the commands that it suggests."""
        self._bot, self._flags = bot, flags
        self.games = self._wins = self._faults = 0
        self._has_just_won = False
        self._printed: set[tuple[str, str]] = set()

    def fault(self, fault: Fault) -> None:
        """Each is told once, and counted after that. A bot that cannot start plays no further."""
        if fault.kind == "unloadable":
            raise LoadFailure(fault)
        self._faults += 1
        if (fault.kind, fault.where) not in self._printed:
            self._printed.add((fault.kind, fault.where))
            # That of a process that died is what it has just printed.
            traceback = (
                indent(fault.traceback, "  ") + "\n" if fault.traceback and fault.kind != "died" else ""
            )
            print(f"{fault}\n{traceback}  A random legal action is played instead.", file=sys.stderr)

    def result(self, won: bool | None, by_forfeit: bool = False) -> None:
        """None for a game that was stopped."""
        self.games += 1
        self._wins += bool(won)
        self._has_just_won = bool(won)
        outcome = "stopped, as it would not end" if won is None else "won" if won else "lost"
        outcome += " by forfeit" if by_forfeit else ""
        faults = f", with {counted(self._faults, 'fault')}" if self._faults else ""
        tally = f" ({self._wins} won of {self.games})" if self.games > 1 else ""
        print(f"Game {self.games}: {outcome}{faults}{tally}")
        self._faults = 0

    def replay(self, where: str, has_faults: bool) -> None:
        """`where` is a file or a link."""
        print(f"  Replay: furtif replay {joined(where, *self._flags)}")
        if has_faults and self._bot:
            print(f"  Its first fault: furtif bot ask {joined(self._bot, where, *self._flags)}")

    def called_off(self, why: str) -> None:
        print(f"The game was called off, and does not count: {CALLED_OFF.get(why, why)}.")
        self._faults = 0

    def standing(self, ladder: Sequence[Rating], player: str) -> None:
        for mine in (each for each in ladder if each.player == player):
            games = counted(mine.games, "rated game")
            caveat = " It is provisional." if mine.provisional else ""
            print(f"  Rating {mine.rating} ({mine.change:+}), rank {mine.rank}, after {games}.{caveat}")
            if self._has_just_won and not mine.change:
                print("  Beating this opponent takes it no higher. Quick matches with stronger players do.")
