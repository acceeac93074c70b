import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.protocol.codec import JSON, MSGPACK
from furtif.protocol.errors import Refusal
from furtif.protocol.requests import REQUESTS, parse_request

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
fields = st.sampled_from(
    ["room", "name", "token", "game", "options", "seat", "prompt", "action", "text", "level"]
)


def outcome(codec, frame):
    try:
        return parse_request(codec.decode_request(frame))
    except Refusal as refusal:
        return refusal.code, refusal.re


@settings(max_examples=300)
@given(st.sampled_from(list(REQUESTS)), st.dictionaries(fields, values))
def test_both_encodings_read_a_message_alike(kind, rest):
    message = {"type": kind, "id": 1, **rest}
    assert outcome(JSON, json.dumps(message)) == outcome(MSGPACK, msgpack.packb(message))


@settings(max_examples=500)
@given(st.binary(max_size=60))
def test_rubbish_is_a_bad_message(frame):
    assert outcome(MSGPACK, frame)[0] == outcome(JSON, frame.decode("latin-1"))[0] == "bad_message"


def test_a_refusal_names_the_field_and_not_its_value():
    with pytest.raises(Refusal) as refusal:
        parse_request({"type": "hello", "id": 1, "token": ["secret"]})
    assert refusal.value.message == "'token': Input should be a valid string"


def test_unknown_fields_are_ignored():
    assert parse_request({"type": "sync", "id": 1, "room": "K7QMXW", "colour": "red"}).room == "K7QMXW"
