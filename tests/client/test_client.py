import asyncio
import threading
from types import SimpleNamespace

import pytest

from furtif.client import ConnectionChange, ConnectionFailed, Left, Listing, Pointed, Refused, RestView, State
from furtif.protocol.messages import UnknownView, parse_message
from furtif.protocol.wire import Unknown
from furtif.server.limits import Limits, Rate
from tests.support.relay import relay_to
from tests.support.tables import QUICK_FIGHT, Rigged


def first(view, prompt):
    return prompt.legal[0]


async def duel(client, **options):
    room = await client.create("rest", pace="instant", **options)
    await room.add_bot("easy")
    await room.start()
    return room


def update_of(client, wanted):
    """A future for the client's next update that is `wanted`."""
    future = asyncio.get_running_loop().create_future()
    client.listen(lambda update: wanted(update) and not future.done() and future.set_result(update))
    return future


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
async def test_two_clients_and_a_spectator_agree_on_two_games(site, encoding):
    async def last(view, prompt):
        assert isinstance(view, RestView)
        return prompt.legal[-1].model_dump()

    ana = await site.client("Ana", encoding=encoding)
    room = await ana.create("rest", pace="instant")
    link = ana.invitation(room)
    guest = await (await site.client("Bob", link, encoding=encoding)).join()
    watching = await (await site.client("Wim")).watch(link)
    assert [(each.seat, each.is_host) for each in (room, guest, watching)] == [
        (0, True),
        (1, False),
        (None, False),
    ]

    winners = []
    for begin in (room.start, lambda: asyncio.gather(room.rematch(), guest.rematch())):
        await begin()
        results = await asyncio.gather(room.play(first), guest.play(last), watching.play(first))
        assert results[0] == results[1] == results[2]
        winners += results[0].winners
    assert [seat.wins for seat in room.info.seats] == [winners.count(0), winners.count(1)]


async def test_a_commit_by_another_is_folded_into_the_state(site):
    room = await (await site.client()).create("rest")
    guest = await (await site.client("Bob")).join(room.code)
    await room.start()
    seq = await room.act(room.prompt.legal[0])
    await guest.until(lambda: guest.state.seq == seq)
    folded = guest.state
    assert folded.view.players[0].committed
    assert folded.model_dump(exclude={"re"}) == (await guest.sync()).model_dump(exclude={"re"})


@pytest.mark.parametrize("lost", ["requests", "replies"])
async def test_an_unanswered_act_is_sent_again_and_counts_once(site, lost):
    async with relay_to(site) as relay:
        room = await (await site.client("Ana", relay.address)).create("rest")
        await (await site.client("Bob")).join(room.code)
        await room.start()
        before, action = room.state.seq, room.prompt.legal[0]
        relay.loses = lost
        acting = asyncio.create_task(room.act(action))
        await relay.lost.wait()
        relay.cut()
        assert await acting == before + 1
        state = await room.sync()
        assert (state.seq, state.view.chosen) == (before + 1, [action.card])


async def test_a_request_that_is_unsafe_to_repeat_fails_instead(site):
    async with relay_to(site) as relay:
        room = await (await site.client("Ana", relay.address)).create("rest")
        relay.loses = "replies"
        adding = asyncio.create_task(room.add_bot())
        await relay.lost.wait()
        relay.cut()
        with pytest.raises(ConnectionFailed, match="may or may not"):
            await adding
        await room.sync()
        assert len(room.info.seats) == 2


async def test_a_bot_plays_on_through_a_restart(site):
    client = await site.client()
    room, changes, answered = await duel(client), [], []
    client.listen(lambda update: isinstance(update, ConnectionChange) and changes.append(update.status))
    await room.say("hello")

    async def restarting(view, prompt):
        answered.append(prompt.id)
        if len(answered) == 3:
            await site.restart()
        return prompt.legal[0]

    assert (await room.play(restarting)).winners
    assert changes == ["offline", "online"]
    assert len(answered) == len(set(answered))
    assert [line.text for line in room.chat] == ["hello"]


async def test_pointing_reaches_the_partners_listeners(site):
    room = await (await site.client()).create("royaumes")
    bob = await site.client("Bob")
    await bob.join(room.code)
    pointed = update_of(bob, lambda update: isinstance(update, Pointed))
    await room.point("0")
    assert ((await pointed).seat, (await pointed).at) == (0, "0")


async def test_a_token_brings_back_the_rooms(site):
    client = await site.client()
    room = await duel(client)
    again = await site.client(None, token=client.token)
    assert (again.player, again.name) == (client.player, "Ana")
    assert again.rooms[room.code].prompt == room.prompt


async def test_a_server_that_has_forgotten_the_player_ends_the_client(site, tmp_path):
    room = await (await site.client()).create("rest")
    site.folder = tmp_path / "empty"
    await site.restart()
    with pytest.raises(Refused, match="bad_token"):
        await room.play(first)


async def test_a_player_removed_while_offline_learns_it_on_return(site):
    host = await (await site.client()).create("rest")
    async with relay_to(site) as relay:
        bob = await site.client("Bob", relay.address)
        room = await bob.join(host.code)
        left = update_of(bob, lambda update: isinstance(update, Left))
        relay.loses = "replies"
        await host.remove(1)
        await relay.lost.wait()
        relay.cut()
        assert (await left).why == "removed"
    assert bob.rooms == {}
    with pytest.raises(Refused, match="not_in_room"):
        await room.play(first)


async def test_the_lobby_stays_live_across_a_reconnect(site):
    async with relay_to(site) as relay:
        reader = await site.client("Wim", relay.address)
        assert await reader.lobby() == []
        listed = update_of(reader, lambda update: isinstance(update, Listing))
        relay.loses = "replies"
        room = await (await site.client()).create("rest", public=True)
        await relay.lost.wait()
        relay.cut()
        await listed
        assert list(reader.public_rooms) == [room.code]


async def test_a_plain_strategy_runs_off_the_loop(site):
    threads = set()

    def note_thread(view, prompt):
        threads.add(threading.current_thread())
        return prompt.legal[0]

    await (await duel(await site.client())).play(note_thread)
    assert threads
    assert threading.current_thread() not in threads


@pytest.mark.parametrize("answer", [None, {"type": "dance"}, {"type": "x" * 20_000}, {"type": object()}])
async def test_a_wrong_answer_raises_and_leaves_the_prompt_open(site, answer):
    room = await duel(await site.client())
    prompt = room.prompt
    with pytest.raises(Refused):
        await room.play(lambda view, prompt: answer)
    assert room.prompt == prompt


async def test_play_waits_out_a_pause(site):
    room = await duel(await site.client())
    resuming = []

    async def pausing(view, prompt):
        if not resuming:
            await room.pause()
            resuming.append(asyncio.create_task(resume_once_refused()))
        return prompt.legal[0]

    async def resume_once_refused():
        await room.until(lambda: room.prompt)
        await room.resume()

    assert (await room.play(pausing)).winners
    await resuming[0]


async def test_play_taps_only_after_the_go_even_when_a_pause_puts_it_off(site, monkeypatch):
    await site.restart(games={"rest": Rigged(*QUICK_FIGHT)})
    room = await (await site.client()).create("rest")
    rival = await (await site.client("Bob")).join(room.code)
    await room.start()
    await room.act({"type": "move", "card": "5H"})
    await rival.act({"type": "move", "card": "5C"})
    await room.sync()
    waits = []

    async def wait(seconds):
        waits.append(seconds)
        if len(waits) == 1:
            await rival.pause()
            await rival.resume()
        else:
            site.clock.advance(3)
        await room.sync()

    monkeypatch.setattr("furtif.client.room.asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": wait}))
    playing = asyncio.create_task(room.play(first))
    await room.until(lambda: not room.prompt or len(waits) > 1)
    playing.cancel()
    assert len(waits) == 2


async def test_a_request_that_was_served_is_not_failed_by_the_rate_of_what_follows_it(site):
    await site.restart(limits=Limits(requests=Rate(1, 2)))
    client = await site.client()
    pushed = update_of(client, lambda update: isinstance(update, State))
    creating = asyncio.create_task(client.create("rest"))
    await pushed
    with pytest.raises(Refused, match="rate_limited"):
        await client.lobby()
    site.clock.advance(1)
    assert (await creating).is_host


async def test_a_proxy_for_the_internet_is_not_used_on_the_lan(site, monkeypatch):
    async with relay_to(site) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("http_proxy", "https_proxy", "ws_proxy"):
            monkeypatch.setenv(name, f"http://{proxy.address}")
        assert (await site.client()).online


async def test_what_is_not_a_furtif_server_is_named_so(site):
    with pytest.raises(ConnectionFailed) as failure:
        await site.client(address=f"{site.address}/elsewhere")
    assert failure.value.cause == "not_furtif"


async def test_what_a_newer_server_adds_is_passed_over(site):
    state = (await duel(await site.client())).state.model_dump()
    state["prompt"]["legal"] = [{"type": "fly", "side": "right"}]
    parsed = parse_message(state | {"weather": "fine", "view": {"game": "go"}, "events": [{"type": "snow"}]})
    assert (type(parsed.view), type(parsed.events[0])) == (UnknownView, Unknown)
    assert parsed.prompt.legal[0].model_dump() == {"type": "fly", "side": "right"}
    assert parse_message({"type": "fireworks"}) is None
