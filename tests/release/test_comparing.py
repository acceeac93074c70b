"""The comparisons pass what only grows, and name what does not."""

from typing import Annotated, Literal

import pytest
import typer

from tests.release.comparing import breaks, changes
from tests.release.releases import RELEASES
from tests.release.surface import describe_commands, describe_names, shape_of

GONE = object()
NULLABLE = {"anyOf": [{"type": "integer"}, {"type": "null"}]}


def edited(part, path, value):
    """What is found once a recorded surface has that value there. A function edits the old value."""
    (release,) = (each for each in RELEASES if each.folder.name == "ab6c0d7")
    old, new = (release.read(f"surface/{part}.json") for _ in range(2))
    *keys, last = path.split("|")
    holder = new
    for key in keys:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value(holder[last]) if callable(value) else value
    return breaks(old, new)


@pytest.mark.parametrize(
    ("part", "path", "value"),
    [
        ("protocol", "$defs|Hello|properties|colour", {"type": "string"}),
        ("protocol", "$defs|Hello|description", "Other words."),
        ("protocol", "$defs|Create|required", ["id", "type"]),
        ("protocol", "$defs|State|required", lambda names: [*names, "proof"]),
        ("protocol", "$defs|AddBot|properties|level|enum", GONE),
        ("protocol", "$defs|RestOptions|properties|showdown|maximum", 200),
        ("protocol", "$defs|Request|oneOf", lambda kinds: [{"type": "object"}, *reversed(kinds)]),
        ("protocol", "$defs|Error|properties|code|examples", lambda codes: ["new", *codes]),
        ("python", "$defs|Room|properties|shuffle", {"type": "function"}),
        ("python", "$defs|Prompt|required", lambda names: [*names, "hero"]),
        ("metrics", "properties|furtif_moods", {"type": "gauge"}),
    ],
)
def test_a_surface_may_grow(part, path, value):
    assert edited(part, path, value) == []


@pytest.mark.parametrize(
    ("part", "path", "value", "finding"),
    [
        ("protocol", "$defs|Hello|properties|bot", GONE, "/Request[hello]/bot: is gone"),
        ("protocol", "$defs|Hello|required", ["id", "type", "name"], "[hello]/name: is now required"),
        ("protocol", "$defs|Ping|properties|type|const", "pong", "/Request[ping]: is gone"),
        ("protocol", "$defs|Hello|additionalProperties", False, "now refuses additionalProperties"),
        ("protocol", "$defs|Chat|properties|text|maxLength", 5, "its maxLength is now 5"),
        ("protocol", "$defs|Chat|properties|text|pattern", "^a", "its pattern is now ^a"),
        ("protocol", "$defs|Create|properties|game|enum", ["rest"], "is now only one of ['rest']"),
        ("protocol", "$defs|AddBot|properties|level|enum", ["easy", "normal"], "'hard' is gone"),
        ("protocol", "$defs|RestOptions|properties|timer|default", 60, "its default was 30, is 60"),
        ("protocol", "$defs|RestOptions|properties|timer|minimum", 1, "its minimum is now 1"),
        ("protocol", "$defs|RestOptions|properties|timer|type", "integer", "is no longer number"),
        ("protocol", "$defs|Peek|properties|seat", GONE, "view[rest]/peeks/*/seat: is gone"),
        ("protocol", "$defs|State|properties|seq", NULLABLE, "[state]/seq: may now be null"),
        ("protocol", "$defs|State|required", lambda names: names[:-1], "result: may now be missing"),
        ("protocol", "$defs|Error|properties|code|examples", lambda codes: codes[1:], "bad_message is gone"),
        ("commands", "properties|furtif admin ban", GONE, "/furtif admin ban: is gone"),
        ("python", "properties|furtif.protocol.rest|properties|Strike", GONE, "rest/Strike: is gone"),
        ("python", "properties|furtif.learning|properties|rest_env", GONE, "rest_env: is gone"),
        ("python", "$defs|Room|properties|chat", GONE, "/chat: is gone"),
        ("python", "$defs|Refused|properties|__mro__|names", ["Refused"], "FurtifError is gone"),
        ("python", "$defs|Strike|required", ["type", "cards", "x"], "[strike]/x: is now required"),
        ("outputs", "properties|arena|properties|players|items", {}, "players/*/win_rate: is gone"),
        ("routes", "properties|GET /healthz|const", "404 text/plain", "'200 text/plain' is gone"),
        ("feed", "properties|status|properties|retain|const", False, "/status/retain: True is gone"),
        ("feed", "properties|results|properties|payload|properties|time", GONE, "time: is gone"),
        ("metrics", "properties|furtif_actions_total|properties|by", GONE, "/by: is gone"),
        ("metrics", "properties|furtif_rooms|type", "counter", "is no longer gauge"),
    ],
)
def test_a_surface_may_not_shrink(part, path, value, finding):
    assert any(each.endswith(finding) for each in edited(part, path, value))


def test_signatures():
    def old(room: str | None, level: Literal["easy", "hard"] = "easy", *, ban: bool = False) -> int: ...
    def wider(room: str | int | None, level: str = "easy", why: str = "", ban: bool = False) -> int: ...
    def narrower(level: Literal["easy"], room: str, *, why: str) -> int | None: ...
    async def awaited(room: str | None, level: str = "easy", *, ban: bool = False) -> int: ...

    def after(new):
        return breaks(describe_names({"f": old}), describe_names({"f": new}))

    assert after(wider) == []
    assert after(awaited) == ["/f: is no longer function"]
    assert after(narrower) == [
        "/f/parameters/room: its position was 0, is 1",
        "/f/parameters/room: is no longer null",
        "/f/parameters/level: its default was \"'easy'\", is 'none'",
        "/f/parameters/level: its position was 1, is 0",
        "/f/parameters/level: 'hard' is gone",
        "/f/parameters/ban: is gone",
        "/f/parameters/level: is now required",
        "/f/parameters/why: is now required",
        "/f/return: may now be null",
    ]


def test_flags():
    def old(file: str, games: Annotated[int, typer.Option(envvar="GAMES", max=9)] = 3, seed: int = 0): ...
    def wider(
        path: Annotated[str, typer.Argument(help="Other words.")] = "a",
        games: Annotated[float, typer.Option("--games", "-n", envvar=["N", "GAMES"])] = 3,
        seed: int = 0,
        jobs: int = 1,
    ): ...
    def narrower(file: int, other: str, games: Annotated[int, typer.Option(max=5)] = 4): ...

    def surface(command):
        app = typer.Typer(add_completion=False)
        app.command()(command)
        return describe_commands(app)

    assert breaks(surface(old), surface(wider)) == []
    assert breaks(surface(old), surface(narrower)) == [
        "/furtif/argument 1: is no longer string",
        "/furtif/--games: its default was 3, is 4",
        "/furtif/--games: GAMES is gone",
        "/furtif/--games: its maximum is now 5",
        "/furtif/--seed: is gone",
        "/furtif/argument 2: is now required",
    ]


def test_outputs():
    old = shape_of([{"rows": [{"wins": 1, "name": "Ana"}], "stopped": None}])
    assert breaks(old, shape_of([{"rows": [{"wins": 0.5, "name": "", "x": 1}], "stopped": "yes"}])) == []
    assert breaks(old, shape_of([{"rows": [{"wins": "1"}], "stopped": None}])) == [
        "/rows/*/wins: is no longer number",
        "/rows/*/name: is gone",
    ]


def test_shown_values_may_only_gain_keys():
    old = {"hand": ["7H", "KS"], "seats": [{"wins": 1}], "paused": False, "result": None}
    assert changes(old, old | {"seats": [{"wins": 1, "colour": "red"}], "new": 1}) == []
    assert changes(old, {"hand": ["7H"], "seats": [{"wins": 2}], "paused": 0}) == [
        "/result: is gone",
        "/hand: was ['7H', 'KS'], is ['7H']",
        "/seats/0/wins: was 1, is 2",
        "/paused: was False, is 0",
    ]
