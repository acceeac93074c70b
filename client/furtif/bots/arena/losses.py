"""`furtif arena --losses`."""

import tempfile
from pathlib import Path

from furtif.bots.arena.series import GameResult, Series
from furtif.protocol.deals import hash_of
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import make_replay, write_replay
from furtif.protocol.text import is_control
from furtif.system.failure import Failure


class LossRecorder:
    """Saves the replay of each game that the first entrant loses."""

    def __init__(self, folder: Path, series: Series, names: list[str]) -> None:
        self.folder, self.saved = folder, 0
        self._series = series
        self._names = ["".join("?" if is_control(c) else c for c in name)[:MAX_NAME] for name in names]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise Failure(f"cannot write in {folder}: {error.strerror}") from None

    def add(self, played: GameResult) -> None:
        series, setup = self._series, self._series.setup
        seating = series.seating(played.number)
        if played.winners is None or seating.index(0) in played.winners:
            return
        replay = make_replay(
            setup.game.name,
            setup.game.rules_version,
            setup.options.model_dump(),
            [{"name": self._names[entrant], "bot": True} for entrant in seating],
            series.seed_of(played.number),
            played.inputs,
            played.winners,
            material=hash_of(setup.material) if setup.material else None,
        )
        # With its digest in its name, a replay is never written over by another run's.
        path = self.folder / f"{setup.game.name}-{played.number + 1:04}-{replay['digest'][:8]}.json"
        try:
            path.write_text(write_replay(replay, setup.material), encoding="utf-8")
        except OSError as error:
            raise Failure(f"cannot write {path}: {error.strerror}") from None
        self.saved += 1
