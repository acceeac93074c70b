import asyncio
import copy
import json

import pytest

from furtif.cli.verify import verify
from furtif.protocol.replay import digest_of
from furtif.system.failure import Failure
from tests.support.pages import get
from tests.support.process import furtif
from tests.support.rated import first_moves, rated_table


@pytest.fixture
async def replay(site):
    room = await (await site.client("Zoé")).create("rest", pace="instant")
    await room.add_bot("easy")
    await room.start()
    await room.play(lambda _, prompt: prompt.legal[0])
    return json.loads((await get(f"{site.address}/replays/{room.code}.json"))[1])


def saved(tmp_path, replay):
    (path := tmp_path / "game.json").write_text(json.dumps(replay), "utf-8")
    return str(path)


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def changed(replay, path, value):
    inner = whole = copy.deepcopy(replay)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return whole


async def test_the_command_passes_a_true_file_or_link_and_fails_in_one_line(site, replay, tmp_path):
    done = furtif("verify", saved(tmp_path, replay), "--digest", f" {replay['digest'].upper()} ")
    assert (done.returncode, done.stderr) == (0, "")
    assert "the entropy of: Zoé." in done.stdout
    for link in (f"/?replay={replay['digest']}", f"/replays/{replay['digest']}.json"):
        await asyncio.to_thread(verify, site.address + link, None)
    done = furtif("verify", saved(tmp_path, replay | {"seed": "0" * 64}))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "seed" in done.stderr


async def test_no_value_can_be_changed(replay, tmp_path):
    for path, value in leaves(replay):
        if isinstance(value, str):
            other = ("1" if value[0] == "0" else "0") + value[1:]
        else:
            other = not value if isinstance(value, bool) else (value or 0) + 1
        with pytest.raises(Failure):
            verify(saved(tmp_path, changed(replay, path, other)), None)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("seed",), "0" * 64, "seed does not come from"),
        (("deal", "secret"), "0" * 64, "committed to"),
        (("deal", "entropy", 0), "0" * 64, "seat 0 is not what it pledged"),
        (("inputs", 0, "action"), {"type": "yield"}, "input 1 is not legal"),
        (("inputs",), [], "stop before the game ends"),
        (("result", "winners"), [], "its result"),
        (("format",), 3, "newer Furtif"),
        (("rules_version",), 2, "no rules"),
        (("seats", 0, "name"), "\x1b[2J", "control"),
    ],
)
async def test_a_new_digest_does_not_hide_what_breaks_the_rules(replay, tmp_path, path, value, cause):
    forged = changed(replay, path, value)
    with pytest.raises(Failure, match=cause):
        verify(saved(tmp_path, forged | {"digest": digest_of(forged)}), None)


async def test_a_consistent_forgery_fails_against_the_players_digest(replay, tmp_path):
    forged = replay | {"seats": replay["seats"][::-1]}
    file = saved(tmp_path, forged | {"digest": digest_of(forged)})
    verify(file, None)
    with pytest.raises(Failure, match="not the game that has that digest"):
        verify(file, replay["digest"])
    with pytest.raises(Failure, match="neither a digest"):
        verify(file, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_file_that_was_only_saved_again_still_verifies(replay, tmp_path, encoding):
    text = json.dumps(replay, indent=4, sort_keys=True, ensure_ascii=False).replace("30.0", "30")
    (path := tmp_path / "game.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    verify(str(path), replay["digest"])


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", b"\xff", b"[" * 100_000, b'{"format": 1, "format": 1}'])
def test_what_is_no_replay_gets_one_line(tmp_path, data):
    (path := tmp_path / "game.json").write_bytes(data)
    for given in (path, tmp_path, tmp_path / "missing"):
        with pytest.raises(Failure, match=r"^.*$"):
            verify(str(given), None)


@pytest.mark.parametrize(
    ("moved", "said"),
    [
        (True, "won by Ana.\nBob forfeited, by leaving.\n"),
        (False, "won by nobody.\nIt was called off: a player forfeited before everybody had moved.\n"),
    ],
)
async def test_a_forfeit_or_a_calling_off_is_named(site, tmp_path, capsys, moved, said):
    ana, bob = await rated_table(site)
    if moved:
        await first_moves(ana, bob)
    await bob.leave()
    verify(saved(tmp_path, json.loads((await get(f"{site.address}/replays/{ana.code}.json"))[1])))
    assert said in capsys.readouterr().out
