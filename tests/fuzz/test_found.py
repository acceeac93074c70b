"""What the fuzzers have found, written out, since a seed changes its meaning with each new mutation."""

import json
from random import Random

import pytest

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.codec import JSON
from furtif.protocol.replay import BadReplay, read_replay
from tests.fuzz.caller import Caller
from tests.fuzz.forgery import honest, played_again, sealed
from tests.simulation.host import hosting

CHANGES = {
    "no hero": lambda pack: pack["heroes"].pop("alec"),
    "no first card": lambda pack: pack["coeur"]["cards"].pop("0"),
    "no card in a later kingdom": lambda pack: pack["pique"]["cards"].pop("7"),
    "an escape in a title": lambda pack: pack["title"].update(en="\x1b[2J"),
    "a line break in a name": lambda pack: pack["coeur"]["name"].update(fr="a\nb"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_replay_cannot_bring_a_pack_that_no_file_could(change):
    replay = honest(1)
    change(pack := json.loads(replay["material_text"]))
    data = json.dumps(sealed(replay | {"material_text": json.dumps(pack)})).encode()
    with pytest.raises(BadReplay, match="its pack"):
        verify(GAMES, read_replay(data))


def with_options(replay, options):
    return json.dumps(sealed(played_again(Random(1), replay | {"options": options})))


@pytest.mark.parametrize(
    ("number", "options", "cause"),
    [
        (0, {"rated": True, "quick": "race"}, "'quick' contradicts another"),
        (0, {"rated": True, "quick": ["anything"]}, "'quick' contradicts another"),
        (1, {"pack": "bell\u202e"}, "control or direction character"),
    ],
)
def test_a_replay_cannot_name_options_that_no_room_could_have(number, options, cause):
    with pytest.raises(BadReplay, match=cause):
        verify(GAMES, read_replay(with_options(honest(number), options).encode()))


async def test_playing_on_keeps_the_options_that_a_rating_implied():
    text = with_options(honest(0), {"rated": True})
    async with hosting(1) as host:
        ana = Caller(host, JSON)
        await ana.ask("hello", name="Ana")
        digest = (await ana.ask("upload", text=text, part=0, last=True))["replay"]
        room = (await ana.ask("play_on", replay=digest, seat=0, step=0))["room"]
        options = host.core.rooms.loaded[room].room.state.options
        assert (options.quick, options.rated) == ("draw", False)
