"""Frames in both encodings, through the decoder and on into a room. Only a refusal may come of a bad one."""

import json

import msgpack

from furtif.protocol.codec import JSON, MSGPACK
from furtif.protocol.deals import hash_of
from furtif.protocol.limits import MAX_FRAME_BYTES
from furtif.protocol.requests import REQUESTS
from tests.fuzz.caller import Caller
from tests.fuzz.mutations import damaged, mutated
from tests.simulation.host import hosting
from tests.simulation.wishes import setting

FRAMES_A_CASE = 100


async def case(rng, tally):
    async with hosting(rng.random()) as host:
        ana, bob, stranger = (Caller(host, codec) for codec in (JSON, MSGPACK, rng.choice((JSON, MSGPACK))))
        token = (await ana.ask("hello", name="Ana"))["token"]
        player = (await bob.ask("hello", name="Bob"))["player"]
        room = (await ana.ask("create", **setting(rng)))["room"]
        await bob.ask("join", room=room)
        if rng.random() < 0.6:
            await ana.ask("start", room=room)
        if rng.random() < 0.3:  # Bob comes back as a newcomer, and asks for his seat
            bob.close()
            bob = Caller(host, MSGPACK)
            player = (await bob.ask("hello", name="Bob"))["player"]
            await bob.ask("claim", room=room, seat=1)
        for _ in range(FRAMES_A_CASE):
            caller = rng.choice((ana, ana, ana, bob, bob, stranger))
            request = _request(rng, room, token, player, caller.prompt)
            frame = _frame(rng, caller.codec, request)
            try:
                reply = await caller.ask_with(frame)
            except Exception as error:
                error.add_note(f"the frame: {frame[:500]!r}")
                raise
            tally[reply.get("code", "served")] += 1
            if reply["type"] == "ok":
                tally[f"served: {request['type']}"] += 1


def _request(rng, room, token, player, prompt):
    """A valid one of any type, from a fitting value for each field that its model has."""
    entropy = hash_of(room)
    values = {
        **setting(rng),
        **{"id": 7, "room": room, "name": "Cleo", "token": token, "text": "Hello", "at": "7"},
        **{"pledge": hash_of(entropy), "entropy": entropy, "replay": entropy, "level": "easy"},
        **dict.fromkeys(("seat", "start", "step", "part", "after"), rng.randint(0, 1)),
        **dict.fromkeys(("follow", "last", "agree", "ban"), rng.random() < 0.5),
        **{flag: rng.random() < 0.5 for flag in ("queue", "unasked", "delete")},
        **dict.fromkeys(("rooms", "looking"), rng.choice((None, [], [room]))),
        "before": rng.choice((None, entropy)),
        "prompt": prompt["id"] if prompt else 1,
        "action": rng.choice(prompt["legal"]) if prompt else {"type": "yield"},
    }
    kind = rng.choice([*REQUESTS, *["act"] * 6, *["take_back"] * 2, "create", "configure"])
    if kind == "let_in":  # `remove` takes a seat or a player, not both
        values |= {"player": player, "seat": 1}
    return {"type": kind} | {field: values[field] for field in REQUESTS[kind].model_fields if field in values}


def _frame(rng, codec, request):
    how = rng.choice(("whole", "mutated", "mutated", "mutated", "damaged"))
    message = mutated(rng, request) if how == "mutated" else request
    if codec.text:
        data = json.dumps(message).encode()
    else:
        data = msgpack.packb(message, unicode_errors="surrogatepass", default=float)
    data = (damaged(rng, data) if how == "damaged" else data)[:MAX_FRAME_BYTES]
    # A websocket lets only valid UTF-8 through as text, but lets either kind of frame through.
    return data.decode(errors="ignore") if codec.text != (rng.random() < 0.02) else data
