"""What a room's effects change in the store, and in the metrics."""

import logging
from collections import Counter

from furtif.protocol.replay import write_replay
from furtif.server.room import records
from furtif.server.room.effects import RoomEffects
from furtif.server.room.room import Room
from furtif.server.runtime.past_games import past_games
from furtif.server.store.interface import (
    Change,
    Entry,
    Exit,
    ExitForgotten,
    Material,
    Membership,
    Rated,
    StoredReplay,
    Summary,
)
from furtif.server.store.ratings import prefix_of

log = logging.getLogger(__name__)


def plain_move(room: Room, effects: RoomEffects, when: float) -> Entry | None:
    """The one change of most steps: a move after which the game goes on, in a room that is never listed."""
    state = room.state
    is_one_move = len(effects.records) == 1 and type(effects.records[0]) is records.Played
    if is_one_move and state.prompts.open and not (state.options.public or effects.members):
        return Entry(room.code, state.length, when, records.encode(effects.records[0]))
    return None


def changes_of(room: Room, effects: RoomEffects, when: float) -> list[Change]:
    if not (effects.records or effects.replay):
        return []
    code, state = room.code, room.state
    numbered = enumerate(effects.records, state.length - len(effects.records) + 1)
    changes: list[Change] = [Entry(code, number, when, records.encode(each)) for number, each in numbered]
    changes += [Membership(player, code, member) for player, member in effects.members.items()]
    if effects.members:
        changes += [ExitForgotten(player, code) for player, member in effects.members.items() if member]
        changes += [Exit(player, code, why) for player, why in effects.exits.items()]
    digests = {each.material for each in effects.records if isinstance(each, records.NamesMaterial)}
    changes += [Material(digest, state.materials[digest]) for digest in digests if digest]
    if state.status != "playing" or not all(isinstance(each, records.Played) for each in effects.records):
        changes.append(Summary(code, state.status, when, state.awaits_rating))
    if replay := effects.replay:
        changes += past_games(state, replay["digest"], when) if effects.records else []
        changes.append(StoredReplay(replay["digest"], when, write_replay(replay), code))
        if effects.places:
            prefix = prefix_of(state.game.name)
            places = [(prefix + entrant, place) for entrant, place in effects.places]
            changes.append(Rated(places, replay["digest"], effects.picked))
    return changes


def count(counts: Counter[str], room: Room, effects: RoomEffects) -> None:
    for record in effects.records:
        if isinstance(record, records.Played):
            counts[f"actions_by_{record.by}"] += 1
        elif isinstance(record, records.Started):
            counts["games_started"] += 1
            log.info("game started", extra={"room": room.code, "game": room.state.game.name})
    if effects.replay and effects.records:
        counts["games_finished"] += 1
        log.info("game finished", extra={"room": room.code, "game": room.state.game.name})
