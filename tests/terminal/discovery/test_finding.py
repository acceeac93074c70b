"""The real server and the real terminal client, on machines of their own."""

from pathlib import Path

import pytest

from tests.terminal.console import Console
from tests.terminal.machines import ready

pytestmark = pytest.mark.timeout(90)

WATCH_ANNOUNCEMENTS = """
import sys, zeroconf
def tell(state_change, **_):
    if state_change.name != "Updated":
        print(state_change.name)
zeroconf.ServiceBrowser(zeroconf.Zeroconf(), "_furtif._tcp.local.", [tell])
sys.stdin.read()
"""
KEEP_THE_MDNS_PORT = """
import socket, sys
held = socket.socket(type=socket.SOCK_DGRAM)
held.bind(("", 5353))
print()
sys.stdin.read()
"""


@pytest.fixture
def pair(world):
    attic, laptop = world.machine("attic"), world.machine("laptop")
    world.cable(attic, "10.5.0.1", laptop, "10.5.0.2")
    return attic, laptop


def rows(console):
    return [" ".join(line.strip("│▸ ").split()) for line in console.screen.splitlines() if ":84" in line]


def lists(console, *servers):
    console.until(lambda: rows(console) == list(servers))


def datagrams_sent(machine):
    lines = Path(f"/proc/{machine.pid}/net/snmp").read_text().splitlines()
    names, counts = (line.split() for line in lines if line.startswith("Udp:"))
    return int(counts[names.index("OutDatagrams")])


def test_a_client_finds_the_server_past_docker_and_a_vpn_and_plays(world, pair):
    attic, laptop = pair
    for machine in pair:
        machine.dead_end("docker0", "172.17.0.1")
        machine.dead_end("nat0", "192.168.17.1")  # not known by its name to be virtual, so announced first
    attic.dead_end("tun0", "10.0.0.1")
    laptop.dead_end("tun0", "10.0.0.2")
    attic.dead_end("virbr0", "192.168.122.1", "down")
    # The laptop's own server answers at two of the attic's addresses, on the same port.
    ready(server := attic.serve("--lan"), laptop.serve("--lan"))
    console = Console(laptop)
    lists(console, "attic 10.5.0.1:8470", "laptop 127.0.0.1:8470")
    for keys, then in [
        ("\x1b[F\x1b[A", "▸ attic"),
        ("\r", "Hello, Zoé"),
        ("b", "Which game?"),
        ("\r", "Choose your move"),
        ("\x1b[C", "Enter ▸ Play"),
        ("\r", "Moves:"),
    ]:
        console.press(keys)
        console.sees(then)
    assert console.identities == {"10.5.0.1:8470"}

    world.cable(attic, "192.168.1.1", laptop, "192.168.1.2")
    guest, again = Console(laptop, "--name", "Guest"), Console(laptop)
    lists(guest, "attic 192.168.1.1:8470", "laptop 127.0.0.1:8470")
    lists(again, "attic 10.5.0.1:8470", "laptop 127.0.0.1:8470")
    server.terminate()
    assert (server.wait(), server.stderr.read()) == (0, "")


def test_the_list_follows_namesakes_on_two_lans_as_they_come_and_crash(world, pair):
    attic, laptop = pair
    # The server's likeliest address seems to be on the laptop's network, and is not.
    attic.dead_end("wlan0", "192.168.1.1")
    laptop.dead_end("wlan0", "192.168.1.2")
    namesake = world.machine("attic")
    world.cable(namesake, "10.6.0.1", laptop, "10.6.0.2")
    namesake.ip("address flush scope global")
    servers = [attic.serve("--lan"), attic.serve("--host", "10.5.0.1", "--port", 8471)]
    ready(*servers, late := namesake.serve("--lan"))
    console = Console(laptop)
    lists(console, "attic 10.5.0.1:8470", "attic 10.5.0.1:8471")
    namesake.ip("address add 10.6.0.1/24 dev eth1")
    lists(console, "attic 10.5.0.1:8470", "attic 10.5.0.1:8471", "attic 10.6.0.1:8470")
    for server in (*servers, late):
        server.kill()
    console.sees("No server was found")
    console.press("\r")
    console.sees("Choose your move")
    assert console.identities == {"solo/1"}


def test_a_server_that_stops_says_goodbye(pair):
    attic, laptop = pair
    watcher, server = laptop.python(WATCH_ANNOUNCEMENTS), attic.serve("--lan")
    assert watcher.stdout.readline() == "Added\n"
    server.terminate()
    assert watcher.stdout.readline() == "Removed\n"


def test_enter_on_the_first_line_deals_a_game_and_only_a_bare_play_on_a_network_looks(world, pair):
    (attic, laptop), cabin = pair, world.machine("cabin")
    on_loopback = attic.serve()
    consoles = [Console(laptop), Console(attic, "--new"), Console(cabin)]
    ready(on_loopback)
    consoles[0].sees("No server was found")
    for console in (consoles[0], consoles[2]):
        console.sees("▸ Play REST")
        console.press("\r")
    for console in consoles:
        console.sees("Choose your move")
    assert [datagrams_sent(machine) > 0 for machine in (laptop, attic, cabin)] == [True, False, False]


def test_a_server_that_cannot_announce_warns_once_and_serves(pair):
    attic, laptop = pair
    assert attic.python(KEEP_THE_MDNS_PORT).stdout.readline()
    server = attic.serve("--lan")
    assert "WARNING cannot announce this server" in server.stderr.readline()
    Console(laptop, "10.5.0.1").sees("Hello, Zoé")
    server.terminate()
    assert (server.stderr.read(), server.wait()) == ("", 0)


def test_a_typed_address_that_leads_nowhere_can_be_mended_in_the_menu(pair):
    attic, laptop = pair
    ready(attic.serve("--host", "10.5.0.1"))
    console = Console(laptop)
    lists(console, "attic 10.5.0.1:8470")
    for keys, then in [
        ("\x1b[F\x1b[A", "▸ Type an address"),
        ("\r", "paste an invitation link"),
        ("10.5.0.1:9\r", "nothing answers there"),
        ("\r", "paste an invitation link"),
        ("\x7f\x7f\r", "Hello, Zoé"),
    ]:
        console.press(keys)
        console.sees(then)
