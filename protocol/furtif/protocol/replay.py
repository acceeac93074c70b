import json
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, FailFast, Field, ValidationError

from furtif.protocol.deals import Hex, hash_of
from furtif.protocol.errors import first_problem
from furtif.protocol.limits import MAX_NAME, MAX_REPLAY_BYTES
from furtif.protocol.text import is_control
from furtif.protocol.wire import Incoming, Json

FORMAT = 2
"""A file is of format 1, which the first release reads, unless it has a forfeit or is called off."""
INTERRUPTIONS = ("forfeit", "called_off")


class BadReplay(Exception):
    """The message is one line that names the cause."""


def _printable(text: str) -> str:
    if any(map(is_control, text)):
        raise ValueError("it holds a control or direction character")
    return text


def _printable_options(options: Json) -> Json:
    _printable("".join(value for value in options.values() if isinstance(value, str)))
    return options


_Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_printable)]


class _Part(Incoming):
    # An unknown field would seem to have been verified with the rest.
    model_config = ConfigDict(extra="forbid")


class ReplaySeat(_Part):
    name: _Name
    bot: bool


class Pledged(_Part):
    """How the seed was made. Both lists are by seat."""

    commitment: Hex
    pledges: list[Hex | None]
    secret: Hex
    entropy: list[Hex | None]


class Input(_Part):
    """A seat's action; with neither, the table giving a chapter up; or an interruption, with its `why`."""

    seat: int | None
    action: Json | None
    by: Literal["player", "bot", "timeout", "forfeit", "called_off"]


class Winners(_Part):
    winners: list[int]


class Replay(_Part):
    """A replay file: all that it takes to play a finished match again. docs/deals.md specifies it."""

    format: int
    game: _Name
    rules_version: int
    options: Annotated[Json, AfterValidator(_printable_options)]
    seats: Annotated[list[ReplaySeat], FailFast()]
    material: Hex | None
    deal: Pledged | None
    seed: Annotated[str, Field(max_length=128), AfterValidator(_printable)]
    branch: Annotated[int, Field(ge=0)] | None
    """In a game that was played on from a replay: how many inputs came from there."""
    inputs: Annotated[list[Input], FailFast()]
    """Only the first problem is told, and 1 MiB can hold a million."""
    result: Winners
    digest: Hex
    material_text: str = ""


def make_replay(
    game: str,
    rules_version: int,
    options: Json,
    seats: Sequence[Json],
    seed: str,
    inputs: Sequence[Json],
    winners: Sequence[int],
    *,
    material: str | None = None,
    deal: Json | None = None,
    branch: int | None = None,
) -> Json:
    """A `Replay` in plain form, without its `material_text`, of which `material` is the hash."""
    replay: Json = {
        "format": 2 if any(each["by"] in INTERRUPTIONS for each in inputs) else 1,
        "game": game,
        "rules_version": rules_version,
        "options": options,
        "seats": list(seats),
        "material": material,
        "deal": deal,
        "seed": seed,
        "branch": branch,
        "inputs": list(inputs),
        "result": {"winners": list(winners)},
    }
    return replay | {"digest": digest_of(replay)}


def digest_of(replay: Json) -> str:
    covered = {key: value for key, value in replay.items() if key not in ("digest", "material_text")}
    # A tool that lays the file out again may write 30.0 as 30.
    covered["options"] = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in replay["options"].items()
    }
    return hash_of(json.dumps(covered, ensure_ascii=False, sort_keys=True, separators=(",", ":")))


def write_replay(replay: Json, material_text: str = "") -> str:
    whole = replay | {"material_text": material_text} if material_text else replay
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))


def read_replay(data: bytes) -> Replay:
    """Checks the form alone. The file may be in any of JSON's encodings."""
    if len(data) > MAX_REPLAY_BYTES:
        raise BadReplay(f"a replay has at most {MAX_REPLAY_BYTES >> 20} MiB")
    try:
        fields = json.loads(data, object_pairs_hook=_each_key_once)
        json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()  # finds NaN, and half a surrogate
    except json.JSONDecodeError as error:
        raise BadReplay(f"it is not JSON, or is cut short (line {error.lineno})") from None
    except (ValueError, RecursionError):
        raise BadReplay("it is not JSON") from None
    if not isinstance(fields, dict) or type(fields.get("format")) is not int or fields["format"] < 1:
        raise BadReplay("it is not a Furtif replay")
    if fields["format"] > FORMAT:
        raise BadReplay("it was written by a newer Furtif; upgrade to open it")
    try:
        return Replay.model_validate(fields)
    except ValidationError as error:
        raise BadReplay(first_problem(error)) from None


def _each_key_once(pairs: list[tuple[str, object]]) -> Json:
    """Refuses a repeated key: a person may read the first value, and a program the last."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise BadReplay("a key is given twice")
    return fields
