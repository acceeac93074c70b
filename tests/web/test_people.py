"""Removing, barring, muting and queueing, as a phone shows them."""

from playwright.async_api import expect

from tests.support.peer import finish
from tests.support.relay import relay_to
from tests.web.phones import (
    SMALL_PHONE,
    invited,
    is_readable,
    lacks,
    plays_a_card,
    reads,
    seat_becomes,
    words,
)
from tests.web.visitor import HOST


async def guest(site, visitors):
    (ana,) = await site.table(1, start=False)
    zoe = await invited(visitors, ana.room)
    await reads(zoe, "Waiting for Ana to start.")
    return ana, zoe


async def names(peer):
    return [seat["name"] for seat in (await peer.info())["seats"]]


async def test_a_removed_guest_stays_out_through_a_reload_and_can_choose_to_go_back(site, visitors):
    ana, zoe = await guest(site, visitors)
    await ana.ok("remove", seat=1)
    await reads(zoe, "The host removed you")
    await zoe.page.reload()
    await reads(zoe, "The host removed you")
    await zoe.is_presentable("removed")
    assert await names(ana) == ["Ana"]
    await zoe.tap("Go back in anyway")
    await reads(zoe, "Waiting for Ana to start.")

    await ana.ok("remove", seat=1, ban=True)
    await reads(zoe, "The host has barred you")
    await lacks(zoe, "Go back in")
    await zoe.tap("Home")
    await zoe.page.reload()
    await zoe.sees("No public room is open")
    await zoe.page.locator(".game.rest .primary").click()
    await reads(zoe, "Choose your move.")
    await lacks(zoe, "barred")


async def test_a_phone_that_wakes_is_told_of_its_removal_and_is_not_seated(site, visitors):
    async with relay_to(site) as relay:
        visitors.address = f"http://{HOST}:{relay.address.partition(':')[2]}"
        ana, zoe = await guest(site, visitors)
        relay.freeze()
        await ana.ok("remove", seat=1)
        await zoe.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await reads(zoe, "The host removed you")
        assert await names(ana) == ["Ana"]
        await zoe.page.close()


async def test_exits_are_told_on_the_next_visit_until_they_are_dismissed(site, visitors):
    ana, zoe = await guest(site, visitors)
    (bob,) = await site.table(1, start=False)
    await zoe.page.goto(f"{visitors.address}/?room={bob.room}")
    await seat_becomes(bob, "Zoé", online=True)
    context = zoe.page.context
    await zoe.page.close()
    await seat_becomes(bob, "Zoé", online=False)
    await ana.ok("remove", seat=1)
    await site.core.rooms.close(bob.room)

    zoe = await visitors.new_tab(context)
    await reads(zoe, f"The host removed you from room {ana.room}.")
    await reads(zoe, f"operator has closed room {bob.room}.")
    await zoe.is_presentable("exits")
    await zoe.page.locator(".notice", has_text=ana.room).get_by_role("button").click()
    await zoe.page.reload()
    await reads(zoe, f"operator has closed room {bob.room}.")
    await lacks(zoe, "The host removed you")
    await zoe.page.goto(f"{visitors.address}/?room={bob.room}")
    await reads(zoe, "operator has closed this room")


async def test_the_host_removes_a_player_and_bars_a_spectator(site, visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.invites_friends("rest")
    bob, wim = await site.player("Bob"), await site.player("Wim")
    await bob.ok("join", room=zoe.code)
    await wim.ok("watch", room=zoe.code)
    await words(zoe, "Wim").scroll_into_view_if_needed()
    await zoe.is_presentable("spectators")
    await zoe.tap("Options for Bob")
    await reads(zoe, "can choose to come back")
    await reads(zoe, "can never come back")
    await zoe.is_presentable("person")
    await zoe.tap("Remove Bob")
    await bob.sees("left", why="removed")
    await zoe.tap("Options for Wim")
    await zoe.tap("Remove Wim, for good")
    await wim.sees("left", why="removed")
    assert [await bob.code("join"), await wim.code("watch")] == ["ok", "banned"]


async def test_a_mute_hides_one_persons_lines_through_a_reload(site, visitors):
    ana, zoe = await guest(site, visitors)
    wim = await site.watcher(ana)
    await wim.ok("chat", text="boo")
    await zoe.page.locator(".chat").get_by_text("boo").scroll_into_view_if_needed()
    await zoe.is_presentable("chat")
    await zoe.tap("Mute somebody…")
    await zoe.tap("Mute Wim")
    await zoe.is_presentable("mute")
    await zoe.page.reload()
    await reads(zoe, "Waiting for Ana to start.")
    await wim.ok("chat", text="boo again")
    await ana.ok("chat", text="ready?")
    await zoe.sees("ready?")
    await lacks(zoe, "boo")
    assert not any("boo" in line for line in await zoe.spoken())
    await zoe.tap("Options for Wim")
    await lacks(zoe, "Remove")
    await zoe.tap("Unmute Wim")
    await zoe.sees("boo again")


async def test_a_latecomer_keeps_their_place_and_sees_who_won(site, visitors):
    ana, bob = await site.table(2)
    cleo = await site.player("Cleo")
    await cleo.ok("join", room=ana.room, queue=True)
    zoe = await invited(visitors, ana.room)
    await zoe.tap("Watch, and take the next free seat")
    await reads(zoe, "You are number 2 in the queue")
    await zoe.is_presentable("queued")
    await (await site.player("Dan")).ok("join", room=ana.room, queue=True)
    await zoe.opens_the_log()
    await reads(zoe, "Dan is watching, and waits for a seat.")
    await zoe.page.reload()
    await reads(zoe, "You are number 2 in the queue")
    await zoe.tap("Home")
    await reads(zoe, "You are number 2 in the queue")
    await zoe.tap("Resume")
    await zoe.tap("Just watch")
    await zoe.tap("Take a seat")
    await reads(zoe, "You are number 3 in the queue")

    (winner,) = (await finish(ana, bob, rng=site.rng))["result"]["winners"]
    name = ("Ana", "Bob")[winner]
    await reads(zoe, f"{name} wins!")
    site.clock.advance(6)
    await reads(zoe, f"{name} won. The last game is over.")
    await zoe.is_presentable("seated-late")


async def test_storage_from_the_first_release_still_opens(site, visitors):
    ana, zoe = await guest(site, visitors)
    await zoe.page.evaluate(
        """() => {
            const { exits, muted, lastRated, ...older } = JSON.parse(localStorage["furtif /"]);
            localStorage["furtif /"] = JSON.stringify(older);
        }"""
    )
    await zoe.page.reload()
    await reads(zoe, "Waiting for Ana to start.")
    assert await names(ana) == ["Ana", "Zoé"]


async def test_a_blank_name_is_refused_and_look_alikes_are_told_apart_everywhere(site, visitors):
    (ana,) = await site.table(1, start=False, rated=True)
    third = await site.player("Ana\u200b")
    await third.ok("join", room=ana.room)
    twin = await invited(visitors, ana.room, "\u3164")
    await reads(twin, "It must not look blank.")
    await twin.is_presentable("blank-name")
    assert len(await names(ana)) == 2
    await twin.page.locator("#name").fill("Ana")
    await twin.tap("Take a seat")
    await reads(twin, "Waiting for Ana to start.")
    shown = [name.replace("\u200b", "") for name in await names(ana)]
    assert len(set(shown)) == 3

    async def are_told_apart(selector, expected):
        found = twin.page.locator(selector)
        await expect(found).to_have_count(len(expected))
        assert sorted(each.replace("\u200b", "") for each in await found.all_text_contents()) == sorted(
            expected
        )
        for each in await found.all():
            await each.evaluate("(name) => name.scrollIntoView({block: 'center'})")
            await is_readable(each)

    await are_told_apart(".seats .name", shown)
    for peer in (ana, third):
        await peer.ok("chat", text="me")
    await are_told_apart(".chat .name", shown[:2])
    await ana.ok("start")
    await are_told_apart(".player .name", [*shown[:2], "you"])
    await twin.is_presentable("look-alikes")
    await plays_a_card(twin)
    for peer in (ana, third):
        await peer.act()
    await seat_becomes(ana, "Ana", on_leaving="forfeit")
    while not (await ana.state())["result"]:
        site.clock.advance(31)
    await are_told_apart(".score .name", [*shown[:2], "you"])
    await twin.tap("Home")
    await are_told_apart(
        ".ladder bdi", [f"Ana #{seat['player'][:4]}" for seat in (await ana.info())["seats"]]
    )
