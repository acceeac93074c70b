"""The SDK and the browser shuffle as shuffles.json says, and give the verdicts of deals.json.

A case of deals.json is what a client is sent, in steps. Each step names an honest message of messages.json
and what is changed in it; `end` is the `state` with a result and a proof, and `tiles` are the cards on the
map. `entropy` is what the client has pledged. Only the SDK names the flaw.
"""

import json
from typing import get_args, get_type_hints

import pytest

from furtif.client import Check
from furtif.client.fairness import Witness
from furtif.protocol import deals
from furtif.protocol.messages import Deal, RoomInfo, State
from furtif.protocol.shuffle import Stream
from tests.parity.cases import changed, read

MESSAGES, DEALS, SHUFFLES = read("messages"), read("deals"), read("shuffles")
CASES = DEALS["cases"]


def script(case):
    honest = MESSAGES[case["game"]] | {"end": MESSAGES[case["game"]]["state"] | DEALS["end"]}
    messages = [honest["room"]]
    for step in case["steps"]:
        (kind,) = step.keys() & honest.keys()
        messages.append(message := changed(honest[kind], step[kind]))
        if "tiles" in step:
            message["view"]["tiles"] = [message["view"]["tiles"][0] | {"id": card} for card in step["tiles"]]
    return {"entropy": case.get("entropy", DEALS["entropy"]), "messages": messages}


def in_the_sdk(entropy, messages):
    pledged = {deals.hash_of(each): each for each in entropy}
    witness = info = None
    for message in messages:
        if message["type"] == "room":
            info = RoomInfo.model_validate(message)
        elif message["type"] == "state":
            witness.see(State.model_validate(message), info)
        elif witness and witness.deal.commitment == message["commitment"]:
            witness.see_again(Deal.model_validate(message))
        else:
            mine = next(filter(None, map(pledged.get, message["pledges"])), None)
            witness = Witness(Deal.model_validate(message), mine, witness)
    return witness.check


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_sdk_gives_the_verdict(case):
    assert in_the_sdk(**script(case)) == (case["check"] and Check(**case["check"]))


async def test_the_browser_gives_each_verdict(in_the_browser):
    results = await in_the_browser("checkDeal", list(map(script, CASES)))
    found = {case["name"]: result for case, result in zip(CASES, results, strict=True)}
    assert found == {
        case["name"]: case["check"] and {key: case["check"][key] for key in ("verdict", "left_out")}
        for case in CASES
    }


async def test_the_browser_finishes_a_check_from_the_notes_that_version_0_1_0_saved(in_the_browser):
    deal, view = MESSAGES["rest"]["deal"], MESSAGES["rest"]["state"]["view"]
    shown = [card for player in view["players"] for card in player["pyre"]]
    notes = {
        "bound": deals.hash_of(json.dumps(deal | {"open": None}, separators=(",", ":"))),
        "redealt": False,
        "entropy": DEALS["entropy"][0],
        "opening": {"seat": 0, "hand": view["hand"], "shown": shown},
    }
    case = script({"game": "rest", "entropy": [], "steps": [{"deal": {"open": False}}, {"end": {}}]})
    results = await in_the_browser("checkDeal", [case | {"savedDeals": {deal["commitment"]: notes}}])
    assert results == [{"verdict": "fair", "left_out": []}]


def test_the_cases_have_every_verdict():
    verdicts = {case["check"]["verdict"] for case in CASES if case["check"]}
    assert verdicts == set(get_args(get_type_hints(Check)["verdict"]))


def test_python_hashes_and_shuffles_as_recorded():
    for case in SHUFFLES["hashes"]:
        assert deals.hash_of(case["text"] * case["times"]) == case["hash"]
    for case in SHUFFLES["shuffles"]:
        stream = Stream(case["seed"], "deck")
        for order in case["orders"]:
            stream.shuffle(items := sorted(order))
            assert items == order


async def test_the_browser_hashes_and_shuffles_as_recorded(in_the_browser):
    hashes, shuffles = SHUFFLES["hashes"], SHUFFLES["shuffles"]
    assert await in_the_browser("hash", hashes) == [case["hash"] for case in hashes]
    assert await in_the_browser("shuffle", shuffles) == [case["orders"] for case in shuffles]
