"""What the terminal remembers of a player's choices, in the data folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, PrivateAttr, ValidationError

from furtif.protocol.adventure import HeroId
from furtif.protocol.wire import Level
from furtif.terminal.entering import Practice

FORMAT = 1
MOST_OPPONENTS = 4

Difficulty = Literal["easy", "medium", "expert"]
Partner = Literal["none", "bot", "me"]


class _Header(BaseModel):
    format: int = FORMAT


class Preferences(_Header):
    """The start menu's settings. A file that cannot be read or written never stops a game."""

    level: Level = "normal"
    opponents: int = Field(1, ge=1, le=MOST_OPPONENTS)
    difficulty: Difficulty = "medium"
    hero: HeroId = "alec"
    partner: Partner = "none"
    bell: bool = True
    _path: Path | None = PrivateAttr(None)

    @classmethod
    def load(cls, data: Path) -> Self:
        """A damaged file gives the defaults. So does a newer Furtif's, which is then never written over."""
        path, loaded = data / "terminal.json", cls()
        with suppress(OSError, ValidationError):
            saved = path.read_bytes()
            if _Header.model_validate_json(saved).format > FORMAT:
                return loaded
            loaded = cls.model_validate_json(saved)
        loaded._path = path
        return loaded

    def duel(self) -> Practice:
        """REST against the chosen bots."""
        return Practice("rest", bot=True, level=self.level, opponents=self.opponents)

    def adventure(self) -> Practice:
        """4 Royaumes with the chosen hero and partner."""
        options = {
            "difficulty": self.difficulty,
            "hero": self.hero,
            "heroes": 2 if self.partner == "me" else 1,
        }
        return Practice("royaumes", options, bot=self.partner == "bot")

    def change(self, name: str, value: object) -> None:
        setattr(self, name, value)
        if self._path:
            with suppress(OSError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                draft = self._path.with_suffix(f".{os.getpid()}.draft")
                draft.write_text(self.model_dump_json(), encoding="utf-8")
                draft.replace(self._path)
