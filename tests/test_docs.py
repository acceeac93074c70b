"""The docs keep up with the code."""

import re
from pathlib import Path
from typing import get_args

from furtif.games import GAMES
from furtif.protocol.deals import hash_of, seed_of
from furtif.protocol.errors import ErrorCode
from furtif.protocol.schema import schema
from furtif.protocol.shuffle import Stream

ROOT = Path(__file__).parents[1]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_the_protocol_page_names_every_type_field_and_error():
    names = set(get_args(ErrorCode))
    for definition in schema()["$defs"].values():
        fields = definition.get("properties", {})
        names.update(fields, [fields.get("type", {}).get("const", "type")])
    documented = read("docs/protocol.md") + read("docs/packs.md")
    assert names - set(re.findall(r'[`"](\w+)[`"]', documented)) == set()


def test_the_sdk_page_shows_the_example_that_the_tests_run():
    assert read("examples/bot.py") in read("docs/sdk.md")


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_deal_vectors_are_what_the_games_deal():
    block = re.search(r"```text\n(commitment.*?)```", read("docs/deals.md"), re.DOTALL)[1]
    given = {name: values for name, *values in map(str.split, block.splitlines())}
    seed = seed_of("a" * 64, ["b" * 64, None])
    assert given["commitment"] + given["pledge"] + given["seed"] == [
        hash_of("a" * 64),
        hash_of("b" * 64),
        seed,
    ]
    stream = Stream(seed, "deck")
    assert given["words"] == [str(stream.word()) for _ in range(9)]

    rest = GAMES["rest"].deal(2, GAMES["rest"].options(), seed, 1)[0].state
    assert [set(each.hand) for each in rest.players] == [set(given["rest"][:5]), set(given["rest"][5:10])]
    assert rest.players[0].pyre + rest.players[1].pyre + rest.deck == given["rest"][10:]

    royaumes = GAMES["royaumes"]
    options = royaumes.options()
    adventure = royaumes.deal(1, options, seed, 1, royaumes.material(options))[0].state
    assert len(adventure.deck) > 12
    assert adventure.deck == [*given["royaumes"], "ace"][-len(adventure.deck) :]


def test_the_limits_name_errors_that_exist():
    limits = read("docs/trust.md").partition("## Limits")[2].partition("##")[0]
    rows = re.findall(r"^\|.*\|.*\|(.*)\|$", limits, re.M)
    named = set(re.findall(r"`(\w+)`", "".join(rows)))
    assert "rate_limited" in named
    assert named - set(get_args(ErrorCode)) == set()


def test_the_architecture_page_names_files_that_exist():
    packages = [ROOT / each / "furtif" for each in ("protocol", "server", "client")]
    bases = [ROOT, *packages, ROOT / "server/furtif/server"]
    named = re.findall(r"`(\w+/[\w/.]*)`", read("docs/architecture.md"))
    assert "room/room.py" in named
    assert {path for path in named if not any((base / path).exists() for base in bases)} <= {"furtif/"}
