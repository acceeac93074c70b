"""What a bot printed and did wrong in a game, kept for its author.

Notes may show a hand or give a strategy away. So they are in no replay, nor in its folder, which may be
handed on whole: they stay in the data folder, and are found again by the replay's digest.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from furtif.bots.faults import Fault
from furtif.system.failure import Failure

FORMAT = 1
MOST_BYTES = 200 << 20
"""Of a `Notebook`, when a run begins. The oldest files go first."""


class Note(NamedTuple):
    """One decision."""

    heard: int
    """How many events the seat had seen. With `kind`, it finds the step, which a server does not tell."""
    kind: str
    """The prompt's."""
    seed: int | None = None
    """If the bot began the game, or began it again, at this decision."""
    printed: str = ""
    fault: Fault | None = None


class SeatNotes(NamedTuple):
    """All of one bot's decisions in one game."""

    seat: int
    decisions: list[Note]


_FORM = TypeAdapter(SeatNotes)


class Notebook:
    """The folder of the notes, and of the replays of `furtif bot run` with no server."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "bot-games"
        self._has_made_room = self._has_warned = False

    def keep(self, digest: str, notes: SeatNotes) -> None:
        told: set[tuple[str, str]] = set()
        decisions = []
        for note in notes.decisions:
            fault = note.fault
            if fault and (fault.kind, fault.where) in told:  # views are large, and one of a kind is enough
                fault = fault._replace(view=None, prompt=None)
            told |= {(fault.kind, fault.where)} if fault else set()
            decisions.append(note._asdict() | {"fault": fault and fault._asdict()})
        text = json.dumps({"format": FORMAT, "seat": notes.seat, "decisions": decisions})
        self.write(f"{digest}.{notes.seat}.notes", text)

    def write(self, name: str, text: str) -> Path | None:
        """None if it cannot, which is said once and stops no game."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._make_room()
            (self.folder / name).write_text(text, "utf-8")
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                print(f"furtif: cannot write in {self.folder}: {error.strerror}", file=sys.stderr)
            return None
        return self.folder / name

    def find(self, digest: str) -> Sequence[SeatNotes]:
        """By seat. Raises `Failure` for a file that cannot be read."""
        return [_read(path) for path in sorted(self.folder.glob(f"{digest}.*.notes"))]

    def _make_room(self) -> None:
        if self._has_made_room:
            return
        self._has_made_room, total = True, 0
        with suppress(FileNotFoundError):  # another run is doing the same
            files = {
                path: path.stat() for path in self.folder.iterdir() if path.suffix in (".notes", ".json")
            }
            for path in sorted(files, key=lambda path: -files[path].st_mtime):
                if (total := total + files[path].st_size) > MOST_BYTES:
                    path.unlink()


def _read(path: Path) -> SeatNotes:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") > FORMAT:
            raise Failure(f"{path} was written by a newer Furtif; upgrade to open it")
        return _FORM.validate_python(fields)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None
    except (ValidationError, ValueError, LookupError, TypeError, AttributeError):
        raise Failure(f"{path} is damaged; delete it to open the game without its notes") from None
