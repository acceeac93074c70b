"""What Furtif shows of stored data. The recorder asks a release, and the tests ask the present code.

A `cast` says what a store holds: {"tokens": {NAME: TOKEN}, "rooms": {LABEL: {"code", "members": [NAME]}}}.
"""

import json

from tests.release.product import get, play

_FLEETING = {"ms_left", "starts_in", "online", "pledged", "notices"}
"""Clocks and presence are not stored."""


def _lasting(value):
    if isinstance(value, dict):
        return {key: _lasting(each) for key, each in value.items() if key not in _FLEETING}
    return list(map(_lasting, value)) if isinstance(value, list) else value


async def show_store(server, cast):
    """What each player gets on coming back, and the replays of their finished games."""
    sockets = {name: await server.socket() for name in cast["tokens"]}
    shown = {"players": {}, "rooms": {}, "replays": {}}
    for name, socket in sockets.items():
        reply = await socket.ask("hello", token=cast["tokens"][name])
        shown["players"][name] = {key: reply[key] for key in ("player", "name", "code") if key in reply}
    for label, room in cast["rooms"].items():
        members = {name: sockets[name] for name in room["members"]}
        for socket in members.values():  # a room that was idle for a day comes back only when asked for
            await socket.ask("sync", room=room["code"])
        shown["rooms"][label] = {name: await _show_room(each, room["code"]) for name, each in members.items()}
        if proof := shown["rooms"][label][room["members"][0]]["state"].get("proof"):
            status, _, body = await get(f"{server.address}/replays/{proof['digest']}.json")
            shown["replays"][label] = json.loads(body)["digest"] if status == 200 else status
    shown["ladder"] = (await next(iter(sockets.values())).ask("ladder"))["ladder"]
    return shown


async def _show_room(socket, code):
    state = await socket.ask("sync", room=code)
    pushes = [each for each in socket.pushes if each.get("room") == code]
    latest = {each["type"]: each for each in pushes if each["type"] in ("room", "deal")}
    chat = {each["line"]: each for each in pushes if each["type"] == "chat"}
    return _lasting({"state": state, **latest, "chat": list(chat.values())})


async def play_to_the_end(server, cast):
    """Finishes each live game. Gives the last view of those that no house bot takes part in."""
    names = {name for room in cast["rooms"].values() for name in room["members"]}
    clients = {name: await server.client(token=cast["tokens"][name]) for name in sorted(names)}
    endings = {}
    for label, room in cast["rooms"].items():
        members = [clients[name].rooms.get(room["code"]) for name in room["members"]]
        seated = [
            each for each in members if each and each.seat is not None and each.info.status == "playing"
        ]
        if not seated:
            continue
        if seated[0].state.paused:
            await seated[0].resume()
        state = await play(seated)
        assert state.result, f"{label} does not end"
        replay = await clients[room["members"][0]].replay(state.proof.digest)
        endings[label] = {"game": replay.game, "lineup": replay.lineup, "seed": state.proof.seed}
        if not any(seat.bot or seat.stand_in for seat in seated[0].info.seats):
            view = state.view.model_dump(mode="json", exclude_unset=True)
            endings[label] |= {"winners": state.result.winners, "steps": replay.steps, "view": view}
    ladder = await clients[min(names)].ladder()
    return {"games": endings, "ladder": [each.model_dump() for each in ladder]}


async def show_replay(server, file):
    """Uploads it, and takes its first, middle and last frames."""
    client = await server.client("Reader")
    replay = await client.upload(file.read_bytes().decode())
    socket = await server.socket()
    await socket.ask("hello", token=client.token)
    frames = {}
    for seat, step in [(None, 0), (0, replay.steps // 2), (None, replay.steps)]:
        reel = (await socket.ask("replay", replay=replay.digest, seat=seat, start=step))["reel"]
        frames[f"step {step}, seat {seat}"] = reel.pop("frames")[0]
    return {"digest": replay.digest, "reel": reel, "frames": frames}


async def show_pack(server, name):
    """All that the server read in a pack that it offers. A replay is the one place that shows it."""
    client = await server.client("Reader")
    room = await client.create("royaumes", pack=name, pace="instant", difficulty="expert")
    await room.start()
    while not room.state.result:
        await room.give_up()
    replay = await client.replay(room.state.proof.digest)
    return json.loads(json.loads(await replay.file())["material_text"])
