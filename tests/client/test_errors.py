import pickle

import pytest

from furtif.client import ConnectionFailed, Refused
from furtif.games.royaumes.packs.problems import PackError, Problem
from furtif.protocol.errors import Refusal


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (Refused("no_room", "no such room"), "no_room: no such room"),
        (ConnectionFailed("localhost", "refused"), "localhost: nothing answers there"),
        (Refusal("no_room", "no such room", 3), "no such room"),
        (PackError([Problem(("title",), "required", line=2)]), "line 2: title: this is required"),
    ],
)
def test_an_error_comes_back_whole_from_a_worker_process(error, text):
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), str(back), vars(back)) == (type(error), text, vars(error))
