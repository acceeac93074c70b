import json
import re
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from furtif.protocol.patches import patches_of, values_of

# Few keys and values, so that one value is often much like the one before.
KEYS = st.sampled_from(["type", "a", "7", "__proto__"])
PLAIN = st.sampled_from([None, True, False, 0, 1, -1, 1.0, "", "a"])
VALUES = st.recursive(
    PLAIN, lambda part: st.lists(part, max_size=3) | st.dictionaries(KEYS, part), max_leaves=8
)


@settings(max_examples=150)
@given(st.lists(VALUES, max_size=6))
@example([{"a": [1, 0]}, {"a": [True, False]}, {"a": [1.0, 0]}])
@example([{"a": 1, "b": 2}, {"b": 2, "a": 1}, {"b": 2}, {"b": 2, "a": None}])
@example([{"a": {}}])
@example([[None], [None, None], [], {}, {"type": "a"}, {"type": None}, {"a": "a", "type": "a"}])
def test_patches_give_back_each_value_with_its_types_and_the_order_of_its_keys(values):
    sent = json.dumps(patches_of(values))
    assert json.dumps(values_of(json.loads(sent))) == json.dumps(values)


def test_the_protocol_pages_example_is_what_is_sent():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text("utf-8")
    section = page.partition("### Light states")[2]
    patches, values = (
        [json.loads(each) for each in re.findall(rf"^{label} +(.*)", section, re.M)]
        for label in ("patch", "gives")
    )
    assert len(values) == 3 and patches_of(values) == patches
