import pytest

from furtif.client import ConnectionFailed
from furtif.client.address import Address


@pytest.mark.parametrize(
    ("typed", "socket", "room"),
    [
        ("192.168.1.20", "ws://192.168.1.20:8470/ws", None),
        (" Laptop.local:9000 ", "ws://laptop.local:9000/ws", None),
        ("http://cards.test", "ws://cards.test/ws", None),
        ("ws://localhost:8470/ws", "ws://localhost:8470/ws", None),
        ("[::1]:8470", "ws://[::1]:8470/ws", None),
        ("<https://cards.test/cards/?room=K7QMXW>", "wss://cards.test/cards/ws", "K7QMXW"),
        ("10.0.0.2:8470/?room=k7q-mxw", "ws://10.0.0.2:8470/ws", "k7q-mxw"),
    ],
)
def test_an_address_is_read_however_it_is_given(typed, socket, room):
    address = Address.parse(typed)
    assert (address.socket, address.room) == (socket, room)


@pytest.mark.parametrize(
    "typed", ["", "http://", "ftp://cards.test", "host:port", "host:99999", "a b", "a..b", "[::1"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(ConnectionFailed) as failure:
        Address.parse(typed)
    assert failure.value.cause == "bad_address"
