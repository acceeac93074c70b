"""Reads the game, the options and the players that `furtif arena` and `furtif bot run` are given."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from furtif.bots.arena.series import Entrant, GameSetup
from furtif.bots.loading import read_bot
from furtif.cli import pack_files
from furtif.games import GAMES, games
from furtif.games.interface import Game
from furtif.protocol.errors import Refusal, first_problem
from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure

LEVELS: tuple[Level, ...] = get_args(Level)


def check_seats(game: Game, count: int) -> None:
    if count not in game.seats:
        raise Failure(f"{game.name} is for {game.seats[0]} to {game.seats[-1]} players, not {count}")


def read_entrant(typed: str) -> Entrant:
    if typed in LEVELS:
        return read_level(typed)
    if typed.isalpha() and not Path(typed).exists():
        raise Failure(f"{typed} is not a file, nor a house bot ({', '.join(LEVELS)})")
    return read_bot(typed)


def read_level(typed: str) -> Level:
    for level in LEVELS:
        if typed == level:
            return level
    raise Failure(f"--against takes a house bot ({', '.join(LEVELS)}); to play a file, use furtif arena")


def read_options(typed: Sequence[str]) -> Json:
    """Each is `name=value`. A value is JSON if it can be, and text otherwise."""
    options: Json = {}
    for each in typed:
        name, equals, value = each.partition("=")
        if not (name and equals):
            raise Failure(f"--option takes name=value, not {each!r}")
        try:
            options[name] = json.loads(value.lower())
        except (ValueError, RecursionError):
            options[name] = value
    return options


def read_setup(name: str | None, given: Json, pack: Path | None) -> GameSetup:
    name = name or ("royaumes" if pack else "rest")
    game = GAMES[name]
    if pack:
        if name != "royaumes":
            raise Failure("--pack is for --game royaumes")
        game = games(pack_files.load_one(pack))[name]
        given = given | {"pack": pack_files.pack_id(pack)}
    known = [option for option in game.options.model_fields if option not in RoomOptions.model_fields]
    if unknown := [option for option in given if option not in known]:
        raise Failure(f"{name} has no option {unknown[0]!r} in local games; it has {', '.join(known)}")
    try:
        options = game.options.model_validate(given | {"pace": "instant", "timer": 0})
        return GameSetup(game, options, game.material(options))
    except ValidationError as error:
        raise Failure(f"option {first_problem(error)}") from None
    except Refusal:
        raise Failure("to play another adventure, give its file with --pack") from None
