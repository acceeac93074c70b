"""What the fuzzers have found, written out, since a seed changes its meaning with each new mutation."""

import json

import pytest

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.replay import BadReplay, read_replay
from tests.fuzz.forgery import honest, sealed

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
