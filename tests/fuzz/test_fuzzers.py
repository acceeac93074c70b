"""A short run of each fuzzer. `scripts/fuzz` runs more."""

from collections import Counter

import pytest

from tests.fuzz.running import fuzz


@pytest.mark.parametrize(
    ("name", "cases", "reached"),
    [
        (
            "frames",
            40,
            {"served", "bad_message", "bad_options", "illegal_action", "no_room", "hello_first"}
            | {"cannot_take_back", "cannot_claim", "no_claim"}
            | {f"served: {kind}" for kind in ("take_back", "let_in", "make_key", "revoke_key", "history")},
        ),
        ("replays", 120, {"mutated, refused", "damaged, refused", "forged, refused", "forged, taken"}),
        ("packs", 50, {"refused", "flawed", "sound"}),
    ],
    ids=["frames", "replays", "packs"],
)
def test_a_bad_input_is_only_ever_refused(name, cases, reached):
    tally = Counter()
    for seed in range(cases):
        fuzz(name, seed, tally)
    assert reached <= tally.keys()
