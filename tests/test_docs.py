"""The docs keep up with the code."""

import re
from pathlib import Path
from typing import get_args

from furtif.protocol.errors import ErrorCode
from furtif.protocol.schema import schema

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
