"""After the storm: every game is played out, everybody goes, and nothing is left."""

import asyncio

from furtif.protocol.replay import read_replay
from furtif.server.runtime.room_timer import LINGER

MOST_ROUNDS = 3000


def has_a_rated_game(world):
    return any(story.is_rated and story.table.prompts.open for story in world.history.rooms.values())


async def desert_the_rated_games(world):
    """They end with nobody connected, whether or not the server restarts meanwhile."""
    await world.recover()
    _close_every_tab(world)
    if world.rng.random() < 0.5:
        await world.crash(down_for=100)
    for _ in range(MOST_ROUNDS):
        await world.wait(2)
        if not has_a_rated_game(world):
            return
    raise AssertionError("a rated game does not end without its players")


async def fall_silent(world):
    """Everybody moves once more, and then stays connected while the clocks run out."""
    await world.recover()
    for tab in world.online():
        for code in [code for code, seen in tab.rooms.items() if seen.prompt]:
            tab.act(code, world.rng)
    for _ in range(5):
        await world.wait(46)


async def finish_every_game(world):
    await world.recover()
    for _ in range(2):
        for tab in world.tabs:
            world.greet(tab)
        await world.drain()
    assert world.online() == world.tabs, "somebody cannot come back"
    for tab in world.tabs:
        tab.send("look", rooms=None)
    await world.recover()
    for _ in range(MOST_ROUNDS):
        busy = {code: story.table for code, story in world.history.rooms.items() if story.table.is_busy}
        if not busy:
            break
        world.note("play out")
        for code, table in busy.items():
            _move_on(world, code, table)
        await world.wait(1)
    assert not busy, f"a game cannot be finished: {list(busy)}"
    await world.wait(5)
    for tab in world.tabs:
        assert not tab.pending, f"a request got no reply: {list(tab.pending.values())}"


def _move_on(world, code, table):
    """Those who gave their seat up stay away, and the game must end without them."""
    people = table.people()
    if not people and table.open_deal:
        world.rng.choice(world.tabs).send("watch", room=code)
    elif table.paused:
        world.tab_of(next(iter(people))).send("resume", room=code)
    for seat, occupant in table.seats.items():
        if occupant.left and not occupant.stand_in and table.host and table.prompts.open:
            world.tab_of(table.host.id).send("stand_in", room=code, seat=seat)
    gives_up = table.game.can_give_up and world.rng.random() < 0.2
    for tab in map(world.tab_of, people):
        if gives_up:
            tab.send("give_up", room=code)
        elif tab.rooms[code].prompt:
            tab.act(code, world.rng)
        elif tab.rooms[code].has_left:
            tab.send("sync", room=code)


async def fetch_every_replay(world):
    host = world.host
    for code, story in world.history.rooms.items():
        if story.digest:
            fetching = asyncio.create_task(host.core.replays.file(host.source, code))
            await world.drain()
            served = read_replay(fetching.result().encode())
            assert served == world.history.replays[story.digest], "another replay is served than was stored"


def _close_every_tab(world):
    for tab in world.tabs:
        if tab.connection:
            tab.connection.close()
        tab.forget_connection()


async def leave_nothing(world):
    _close_every_tab(world)
    for _ in range(3):  # a rated game that has just been dealt must end first
        await world.wait(LINGER + 1)
    host = world.host
    assert not host.core.rooms.loaded, "a room is left"
    assert not host.clock.alarms, "a timer is left"
    assert not host.tasks, "a task is left"
    assert not host.source.players, "a player is left"
