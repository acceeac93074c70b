"""The page makes of the server's patches just what the server made them from."""

import json

from furtif.protocol.patches import patches_of
from tests.server.transport.test_light_states import played_by_bots
from tests.support.patches import light_frames

ODD = [
    {"a": [1, 2, 3], "7": {"type": "x", "0": None}, "__proto__": {"b": 1}},
    {"a": [1, 2], "7": {"type": "x", "0": [None]}, "__proto__": {"b": 2}},
    {"a": {"0": "text"}, "7": [{"type": None}, {}, []]},
    {"a": ["t", "e"], "7": [{"type": None}, {"type": "x", "0": 0}]},
]


async def test_the_page_undoes_the_patches_of_games_and_of_odd_values(in_the_browser):
    rooms = [played_by_bots(game, 1, most=60)[0] for game in ("rest", "royaumes")]
    told = [room.inbox[reader] for room in rooms for reader in (0, 9)]
    cases = [{"frames": [each.decode() for each in light_frames(messages)]} for messages in told]
    results = await in_the_browser("unpatch", [*cases, {"reel": json.dumps({"patches": patches_of(ODD)})}])
    assert list(map(json.loads, results)) == json.loads(json.dumps([*told, ODD]))


async def test_the_page_asks_for_light_states_and_light_replays(site, visitors):
    (host,) = await site.table(1, start=False, game="royaumes", difficulty="expert")
    zoe, frames = await visitors.arrive(f"?room={host.room}", name="Zoé"), []
    await zoe.until("true")
    zoe.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(json.loads(text)))
    )
    await zoe.page.reload()
    await host.ok("start")
    await host.ok("give_up")
    await zoe.until("room.state.view && room.ask('give_up')")
    digest = await zoe.until("room.state.proof?.digest")
    assert {each["type"] for each in frames if "re" not in each} & {"patch", "state", "room"} == {"patch"}
    await zoe.page.goto(f"{visitors.address}/?replay={digest}")
    await zoe.sees("0/1")
    assert [(len(each["reel"]["patches"]), each["reel"]["frames"]) for each in frames if "reel" in each] == [
        (2, [])
    ]
