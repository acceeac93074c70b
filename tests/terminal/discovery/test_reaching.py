import asyncio
from ipaddress import IPv4Address, IPv4Interface

import pytest

from furtif.protocol.discovery import MAX_HOSTS, MAX_SERVER_NAME, Announcement
from furtif.terminal.discovery.reaching import candidates, first_that_answers

OWN = [IPv4Interface("10.5.0.2/24"), IPv4Interface("172.17.0.1/16")]


def tried(hosts, on_loopback=True, known=None):
    server = Announcement("attic", 8470, tuple(map(IPv4Address, hosts.split())), on_loopback)
    return " ".join(map(str, candidates(server, OWN, lambda url: url == f"http://{known}:8470")))


def test_our_own_network_comes_first_and_our_own_address_never():
    assert tried("10.0.0.1 172.17.0.1 192.168.9.9 10.5.0.1") == "10.5.0.1 10.0.0.1 192.168.9.9"


def test_an_address_with_a_saved_identity_comes_before_all():
    assert tried("10.5.0.1 10.9.0.1", known="10.9.0.1") == "10.9.0.1 10.5.0.1"


def test_a_server_on_this_machine_is_reached_by_loopback_if_it_listens_there():
    assert tried("10.5.0.2") == "127.0.0.1 10.5.0.2"
    assert tried("10.5.0.2", on_loopback=False) == "10.5.0.2"


@pytest.mark.parametrize("hosts", ["", "127.0.0.1", "0.0.0.0", "224.0.0.251", "169.254.7.7", "100.64.0.1"])
def test_an_announcement_cannot_send_us_off_the_private_networks(hosts):
    assert tried(hosts) == ""


def test_the_servers_order_holds_whatever_order_the_records_come_in():
    said = Announcement(
        "attic", 8470, tuple(map(IPv4Address, ["192.168.1.20", "10.8.0.1", "10.0.0.1"])), True
    )
    properties = {key.encode(): value.encode() for key, value in said.properties.items()}
    assert Announcement.read(8470, [host.packed for host in reversed(said.hosts)], properties) == said


def test_what_is_read_from_the_network_is_bounded():
    server = Announcement.read(1, [bytes([10, 0, 0, n]) for n in range(99)], {b"name": b"\xff" * 200})
    assert (len(server.hosts), server.name) == (MAX_HOSTS, "�" * MAX_SERVER_NAME)
    assert Announcement.read(1, [], {b"name": None}).name == ""


async def test_a_port_that_opens_but_is_no_healthy_server_does_not_answer():
    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 404 Not Found\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as other:
        assert await first_that_answers([IPv4Address("127.0.0.1")], other.sockets[0].getsockname()[1]) is None
