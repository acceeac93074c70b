"""The editor's requests, and rooms with a brought pack."""

import base64
from dataclasses import replace

import pytest

from furtif.games.royaumes.packs import own_pack, read_pack, starter
from furtif.server.limits import AddressLimits, Rate
from furtif.server.lobby import packs
from tests.support.packs import in_parts
from tests.support.peer import finish

DRAFT = {
    "format": 2,
    "title": "Le secret",
    "credit": "Par Zoé",
    "items": {"k1": {"name": {"en": "Key", "fr": "Clé"}}},
    "coeur": {
        "cards": {"2": {"title": "Coffre", "items": ["k1"]}, "ace": {"title": "Tour", "needs": ["k1"]}}
    },
}


def with_cards(**cards):
    return DRAFT | {"coeur": {"cards": cards}}


def as_file(data):
    return base64.b64encode(data).decode()


@pytest.mark.single_server("it opens no room")
async def test_a_draft_is_checked_drawn_saved_and_opened_again(site):
    ana = await site.player(encoding="msgpack")
    checked = await in_parts(ana, "check_pack", with_cards(jack={"title": "Porte", "needs": ["k1"]}))
    (problem,) = checked["problems"]
    assert (problem["path"], problem["severity"]) == (["coeur", "cards", "jack", "needs"], "flaw")
    assert "« Clé »" in problem["cause"]["fr"] and "'Key'" in problem["cause"]["en"]

    untitled = with_cards(king={"combat": 2}, ace={"title": "Tour", "needs": ["k1"]})
    checked = await in_parts(ana, "check_pack", untitled)
    assert [each["code"] for each in checked["problems"]] == ["required", "never_given"]
    cards = checked["preview"]["cards"]["coeur"]
    assert (len(cards), cards["king"]["combat"], cards["0"]["title"]["fr"]) == (18, 2, "Départ")
    file = (await in_parts(ana, "write_pack", untitled))["file"]
    assert "\n[coeur.cards.king]\ncombat = 2\n" in file
    assert (await in_parts(ana, "read_pack", as_file(file.encode())))["draft"]["coeur"] == untitled["coeur"]

    ours = (await ana.ok("sample_pack", game="royaumes"))["draft"]
    saved = (await in_parts(ana, "write_pack", ours))["file"]
    assert read_pack(saved.encode())[0].model_dump() == own_pack().model_dump()

    forms = [as_file(starter("fr").encode(each)) for each in ("utf-8", "utf-16", "cp1252")]
    drafts = [(await in_parts(ana, "read_pack", each))["draft"] for each in forms]
    assert drafts[0] == drafts[1] == drafts[2] and drafts[0]["items"]["cle"] == {"name": "Clé"}
    opened = await in_parts(ana, "read_pack", as_file(starter().replace("ladder", "echelle").encode()))
    assert "draft" not in opened
    assert [(each["code"], each["line"]) for each in opened["problems"]] == [("unknown_key", 17)]


@pytest.mark.single_server("it opens no room")
async def test_what_is_no_draft_is_refused(site):
    ana = await site.player()
    for kind, text in [
        *(("check_pack", each) for each in ("", "[1]", "[" * 2000, '{"title": "\\ud800"}')),
        ("read_pack", "not base64"),
        ("write_pack", DRAFT | {"solo": 3}),
        ("play_pack", with_cards(king={"combat": 2})),
        ("check_pack", " " * ((1 << 20) + 1)),
    ]:
        assert (await in_parts(ana, kind, text))["code"] == "bad_pack"
    too_big = await in_parts(ana, "check_pack", DRAFT | {"text": "a" * (512 << 10)})
    assert [each["code"] for each in too_big["problems"]] == ["too_big"]
    assert await ana.code("check_pack", game="royaumes", text="{}", part=1) == "bad_pack"
    assert await ana.code("sample_pack", game="rest") == "unknown_game"


@pytest.mark.logs_errors
@pytest.mark.single_server("it opens no room")
async def test_a_check_that_overruns_is_refused_and_the_next_is_served(site, monkeypatch):
    ana = await site.player()
    ours = (await ana.ok("sample_pack", game="royaumes"))["draft"]
    with monkeypatch.context() as patch:
        patch.setattr(packs, "READ_WITHIN", 1e-6)
        assert (await in_parts(ana, "write_pack", ours))["code"] == "bad_pack"
    assert (await in_parts(ana, "check_pack", DRAFT))["problems"] == []


async def test_a_brought_pack_is_private_and_outlives_a_restart_and_a_rematch(site):
    ana, bob, eve = [await site.player(name) for name in ("Ana", "Bob", "Eve")]
    await eve.ok("lobby")
    assert (await in_parts(ana, "play_pack", DRAFT, options={"public": True}))["code"] == "bad_options"
    await in_parts(ana, "play_pack", DRAFT, options={"pace": "instant", "difficulty": "expert"})
    offer = (await bob.ok("invitation", room=ana.room))["invitation"]["pack"]
    assert (offer["title"]["fr"], offer["credit"]["en"]) == ("Le secret", "Par Zoé")
    await bob.ok("join", room=ana.room)
    assert (await bob.info())["pack"] == offer
    await ana.ok("configure", options={"pack": "bell"})
    assert await ana.code("configure", options={"public": True}) == "bad_options"
    await ana.ok("configure", options={"pack": offer["id"]})
    assert await eve.code("create", game="royaumes", options={"pack": offer["id"]}) == "bad_options"
    assert "Le secret" not in str([eve.inbox, (await site.player("Dan")).inbox])

    await site.restart(brought_packs=False)
    ana, bob = await site.again(ana), await site.again(bob)
    assert ana.inbox[0]["brought_packs"] is False
    assert (await in_parts(ana, "play_pack", DRAFT))["code"] == "no_brought_packs"
    assert "Le secret" in (await in_parts(ana, "write_pack", DRAFT))["file"]
    await ana.ok("start")
    digest = (await finish(ana, bob, rng=site.rng))["proof"]["digest"]
    await ana.ok("replay", replay=digest)
    await ana.ok("rematch")
    await bob.ok("rematch")
    state = await bob.state()
    assert (state["result"], state["view"]["story"]["title"]["fr"]) == (None, "Le secret")


@pytest.mark.single_server("each node counts for itself")
async def test_brought_packs_count_against_their_limits(site):
    address = AddressLimits(brought_packs=Rate(0, 2), pack_requests=Rate(0, 5))
    await site.restart(limits=replace(site.settings.limits, packs_a_player=1, address=address))
    ana = await site.player()

    async def code(kind):
        return (await in_parts(ana, kind, DRAFT)).get("code")

    assert [await code("play_pack"), await code("play_pack")] == [None, "too_many_packs"]
    await ana.ok("leave")
    assert await code("play_pack") is None
    await ana.ok("leave")
    assert await code("play_pack") == "rate_limited"
    assert [await code("check_pack"), await code("check_pack")] == [None, "rate_limited"]
