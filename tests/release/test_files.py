"""A release's replays, packs and bot files mean what they meant."""

import asyncio
import json

from tests.release.comparing import changes
from tests.release.product import furtif, serving
from tests.release.showing import show_pack, show_replay


async def test_replays_verify_with_their_digest_and_show_the_same_frames(release, tmp_path):
    recorded = release.read("replays/shown.json")
    files = release.files("replays/*.replay.json")
    reports = await asyncio.gather(*(furtif("verify", file) for file in files))
    for file, report in zip(files, reports, strict=True):
        assert recorded[file.name]["digest"] in report
    async with serving(tmp_path) as server:
        shown = {file.name: await show_replay(server, file) for file in files}
    assert changes(recorded, shown) == []


async def test_packs_are_read_the_same_however_they_were_saved(release, tmp_path):
    """The files `french_*` are one pack, in each form that the release loads."""
    recorded = release.read("packs/shown.json")
    names = [file.stem for file in release.files("packs/*.toml")]
    async with serving(tmp_path, "--packs", release.folder / "packs") as server:
        shown = {name: await show_pack(server, name) for name in names}
    assert changes({name: recorded[name.partition("_")[0]] for name in names}, shown) == []


def test_git_keeps_the_bytes_of_the_packs(release):
    packs = {file.stem: file.read_bytes() for file in release.files("packs/*.toml")}
    assert packs["french_crlf"] == packs["french_utf8"].replace(b"\n", b"\r\n")
    assert packs["french_utf8_bom"] == b"\xef\xbb\xbf" + packs["french_crlf"]
    assert "L’été".encode("cp1252") in packs["french_cp1252"]


async def test_the_starter_bots_play_without_a_fault(release):
    bots, once = release.folder / "bots", ["--games", 2, "--jobs", 1, "--json"]
    for report in await asyncio.gather(
        furtif("arena", bots / "rest.py", "easy", *once),
        furtif("arena", bots / "royaumes.py", "--game", "royaumes", *once),
    ):
        bot = json.loads(report)["players"][0]
        assert bot["decisions"] > 0
        assert bot["faults"] == []
