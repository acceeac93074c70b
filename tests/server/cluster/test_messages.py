"""Nodes of the first release must understand these, and be understood, during an upgrade."""

import pytest

from furtif.server.cluster import messages as m

SYNC = {"type": "sync", "id": 4, "room": "K7QMXW"}


@pytest.mark.parametrize(
    ("message", "wire"),
    [
        (m.Greeting(), ["greeting"]),
        (m.Named(name="node:1"), ["named", "node:1"]),
        (m.Beat(), ["beat"]),
        (m.Stopped(epoch=3), ["gone", 3]),
        (m.Answer(number=1, how="elsewhere", what=2), ["answer", 1, "elsewhere", 2]),
        (
            m.Listed(code="K", entry={"a": 1}, scene=None, finished=True),
            ["listed", "K", {"a": 1}, None, True],
        ),
        (
            m.Connected(
                connection=1, player="p", name="Ana", program=True, subprotocol="json", address="::1"
            ),
            ["linked", 1, "p", "Ana", True, "json", "::1", None],
        ),
        (m.Looked(connection=1, looking=["K"]), ["looked", 1, ["K"]]),
        (m.Disconnected(connection=1), ["unlinked", 1]),
        (m.SendFrame(connection=1, frame=b"x"), ["frame", 1, b"x"]),
        (m.Drop(connection=1, reason="why", code=1008), ["drop", 1, "why", 1008]),
        (m.Replied(connection=1, request=2, room="K"), ["replied", 1, 2, "K"]),
        (m.Ask(7, m.Serve(connection=1, request=SYNC, round_trip=0.5)), ["ask", 7, "serve", 1, SYNC, 0.5]),
        (m.Ask(7, m.Pair(connection=1, request=SYNC, round_trip=None)), ["ask", 7, "pair", 1, SYNC, None]),
        (m.Ask(7, m.Show(connection=1, code="K")), ["ask", 7, "show", 1, "K"]),
        (m.Ask(7, m.CountSeekers()), ["ask", 7, "seekers"]),
        (m.Ask(7, m.ListRooms()), ["ask", 7, "rooms"]),
        (m.Ask(7, m.ReloadBans()), ["ask", 7, "bans"]),
        (m.Ask(7, m.CloseRoom(code="K")), ["ask", 7, "close", "K"]),
        (m.Ask(7, m.Expel(code="K", player="p", name="Ana")), ["ask", 7, "expel", "K", "p", "Ana"]),
    ],
)
def test_a_message_keeps_its_released_form_and_ignores_later_fields(message, wire):
    assert m.encode(message) == wire
    assert m.decode(wire) == m.decode([*wire, "added later"]) == message


def test_a_field_that_the_first_release_lacks_has_a_default():
    assert m.decode(["linked", 1, "p", "Ana", True, "json", "::1"]).looking is None


def test_a_later_kind_is_passed_over_and_a_later_call_can_be_refused():
    assert m.decode(["added later", 1]) is None
    assert m.decode(["ask", 7, "added later", 1]) == m.Ask(7, None)
