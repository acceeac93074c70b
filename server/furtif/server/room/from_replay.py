"""Sets a room up at one step of a replay, for one player to go on against house bots."""

from collections.abc import Iterator

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.replay import INTERRUPTIONS, Replay
from furtif.server.room import records as r
from furtif.server.room.commands import bot_name
from furtif.server.room.effects import Caller
from furtif.server.room.names import told_apart
from furtif.server.room.state import RoomState


def set_up(state: RoomState, replay: Replay, caller: Caller, request: q.PlayOn) -> Iterator[r.Record]:
    """Each record, once it is applied to the empty `state`. The replay must have been verified."""
    for record in _records(state, replay, caller, request):
        step = state.apply(record)
        yield record
        if step and step.drawn is not None:
            state.apply(drawn := r.Drawn(step.drawn))
            yield drawn


def _records(state: RoomState, replay: Replay, caller: Caller, request: q.PlayOn) -> Iterator[r.Record]:
    if request.seat not in range(len(replay.seats)):
        raise Refusal("bad_seat", "the replay has no such seat")
    if request.step >= len(replay.inputs):
        raise Refusal("not_playing", "the game is over at that step")
    options = state.games[replay.game].options.model_validate(replay.options).model_dump(exclude={"rated"})
    yield r.Configured(replay.game, options | {"timer": 0, "public": False})
    for seat in range(len(replay.seats)):
        if seat == request.seat:
            bots = (bot_name(other) for other in range(len(replay.seats)) if other != seat)
            yield r.Sat(seat, caller.player, told_apart(caller.name, caller.player, bots), caller.program)
        else:
            yield r.BotAdded(seat, bot_name(seat), request.level)
    if replay.material:
        state.materials[replay.material] = replay.material_text
    branch = sum(given.by not in INTERRUPTIONS for given in replay.inputs[: request.step])
    yield r.Started(replay.rules_version, replay.seed, replay.material, branch=branch, rated=False)
    for given in replay.inputs[: request.step]:
        if given.by == "forfeit" or given.by == "called_off":
            continue  # in practice, every seat can win
        if given.seat is None or given.action is None:
            yield r.GaveUp()
        else:
            prompt = state.prompts.open[given.seat]
            yield r.Played(given.seat, prompt.id, given.action, given.by)
