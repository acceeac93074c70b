"""The replays of games with no server, and `furtif arena --losses`."""

import tempfile
from pathlib import Path

from furtif.bots.arena.series import GameResult, Series
from furtif.bots.notes import Notebook, SeatNotes
from furtif.protocol.deals import hash_of
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import make_replay, write_replay
from furtif.protocol.text import is_control
from furtif.protocol.wire import Json
from furtif.system.failure import Failure


def replay_of(series: Series, played: GameResult, names: list[str]) -> Json:
    """Of a game that ended. `names` are the entrants'."""
    assert played.winners is not None
    setup = series.setup
    fitted = ["".join("?" if is_control(c) else c for c in name)[:MAX_NAME] for name in names]
    return make_replay(
        setup.game.name,
        setup.game.rules_version,
        setup.options.model_dump(),
        [{"name": fitted[entrant], "bot": True} for entrant in series.seating(played.number)],
        series.seed_of(played.number),
        played.inputs,
        played.winners,
        material=hash_of(setup.material) if setup.material else None,
    )


class LossRecorder:
    """Saves the replay of each game that the first entrant loses, and its notes in the `notebook`."""

    def __init__(
        self, folder: Path, series: Series, names: list[str], notebook: Notebook | None = None
    ) -> None:
        self.folder, self.saved = folder, 0
        self.example: Path | None = None
        """The first that was saved."""
        self._series, self._names, self._notebook = series, names, notebook
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise Failure(f"cannot write in {folder}: {error.strerror}") from None

    def add(self, played: GameResult) -> None:
        setup, seat = self._series.setup, self._series.seating(played.number).index(0)
        if played.winners is None or seat in played.winners:
            return
        replay = replay_of(self._series, played, self._names)
        # With its digest in its name, a replay is never written over by another run's.
        path = self.folder / f"{setup.game.name}-{played.number + 1:04}-{replay['digest'][:8]}.json"
        try:
            path.write_text(write_replay(replay, setup.material), encoding="utf-8")
        except OSError as error:
            raise Failure(f"cannot write {path}: {error.strerror}") from None
        if self._notebook and (notes := played.records[0].notes):
            self._notebook.keep(replay["digest"], SeatNotes(seat, notes))
        self.saved, self.example = self.saved + 1, self.example or path
