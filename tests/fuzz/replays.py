"""Replay files: read and verified, then uploaded, watched and played on from."""

import json

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.codec import JSON, MSGPACK
from furtif.protocol.limits import UPLOAD_PART
from furtif.protocol.replay import BadReplay, read_replay
from furtif.protocol.text import is_control
from tests.fuzz.caller import Caller
from tests.fuzz.forgery import HONEST, forged, honest
from tests.fuzz.mutations import damaged, mutated
from tests.simulation.host import hosting


async def case(rng, tally):
    original, how = honest(rng.randrange(HONEST)), rng.choice(("mutated", "damaged", "forged", "forged"))
    if how == "damaged":
        data = damaged(rng, json.dumps(original).encode())
    else:
        data = json.dumps((forged if how == "forged" else mutated)(rng, original)).encode()
    replay = _verified(data)
    tally[f"{how}, {'taken' if replay else 'refused'}"] += 1
    if replay and how != "forged":
        assert _meaning(replay.model_dump()) == _meaning(original), "a change passed under the old digest"
    if replay:
        shown = [replay.model_dump(exclude={"material_text"}), json.loads(replay.material_text or "0")]
        assert not any(map(_disturbs, shown)), "a replay was taken with a control character in a text"
    if data.isascii() and (replay or rng.random() < 0.2):
        async with hosting(rng.random()) as host:
            await _through_the_server(rng, Caller(host, rng.choice((JSON, MSGPACK))), data.decode(), replay)


def _verified(data):
    try:
        replay = read_replay(data)
        verify(GAMES, replay)
    except BadReplay as error:
        assert str(error).isprintable(), "a refusal cannot be shown"
        return None
    return replay


def _meaning(replay):
    """As text, in which true is not 1; but a timer of 30 is one of 30.0."""
    return json.dumps(
        replay | {"options": replay["options"] | {"timer": float(replay["options"]["timer"]) + 0}}
    )


def _disturbs(value):
    if isinstance(value, dict | list):
        return any(map(_disturbs, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and not value.isprintable() and any(map(is_control, value))


async def _through_the_server(rng, caller, text, replay):
    await caller.ask("hello", name="Ana")
    parts = [text[at : at + UPLOAD_PART] for at in range(0, len(text) or 1, UPLOAD_PART)]
    for number, part in enumerate(parts):
        reply = await caller.ask("upload", text=part, part=number, last=number == len(parts) - 1)
    assert reply.get("replay", reply.get("code")) == (replay.digest if replay else "bad_replay"), reply
    if not replay:
        return
    seat, step = rng.randrange(len(replay.seats)), rng.randrange(len(replay.inputs) or 1)
    reply = await caller.ask("replay", replay=replay.digest, seat=rng.choice((seat, None)), start=step)
    assert reply["type"] == "ok", reply
    reply = await caller.ask("play_on", replay=replay.digest, seat=seat, step=step)
    assert reply["type"] == "ok" or not replay.inputs, reply
    for _ in range(3):
        if prompt := caller.prompt:
            await caller.ask(
                "act", room=reply["room"], prompt=prompt["id"], action=rng.choice(prompt["legal"])
            )
