"""`furtif bot new`, and the files that it copies."""

import shlex
from importlib.resources import files
from pathlib import Path

from furtif.system.failure import Failure


def write(path: Path, game: str) -> None:
    if path.suffix != ".py":
        raise Failure(f"{path}: a bot is a Python file, ending in .py")
    starter = files(__name__).joinpath(f"{game}.py").read_text("utf-8")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter)
    except FileExistsError:
        raise Failure(f"{path} already exists; give another name") from None
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    typed, flag = shlex.quote(path.as_posix()), "" if game == "rest" else f" --game {game}"
    print(f"Wrote {path}.")
    print(f"To play a game: furtif bot run {typed}{flag}")
    print(f"To measure it:  furtif arena {typed} normal{flag}")
