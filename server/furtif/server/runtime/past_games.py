"""What a finished match adds to its players' histories."""

import json

from furtif.protocol.messages import Outcome
from furtif.protocol.wire import Json
from furtif.server.room.state import Occupant, RoomState
from furtif.server.store.interface import PastGame


def past_games(state: RoomState, digest: str, when: float) -> list[PastGame]:
    """A lesson is in nobody's history, and neither is a game that all its players walked away from."""
    is_scored = state.game.is_scored(state.options, len(state.lineup))
    if not is_scored or state.match_log.called_off == "abandoned":
        return []
    seats, rated = json.dumps([_seat(state, each) for each in state.lineup]), int(state.is_rated)
    return [
        PastGame(each.id, digest, when, state.game.name, seat, _outcome(state, each), rated, seats)
        for seat, each in enumerate(state.lineup)
        if not each.bot
    ]


def _seat(state: RoomState, occupant: Occupant) -> Json:
    player = None if occupant.bot else occupant.id
    result = {"won": occupant in state.winners(), "left": _outcome(state, occupant) == "left"}
    return {"name": occupant.name, "player": player, "bot": occupant.bot, **result}


def _outcome(state: RoomState, occupant: Occupant) -> Outcome:
    if state.match_log.called_off:
        return "called_off"
    if occupant.forfeited:
        return "forfeited"
    if occupant.left:  # what the house did with their seat is not theirs
        return "left"
    if winners := state.winners():
        return "won" if occupant in winners else "lost"
    return "lost" if state.game.can_give_up else "drawn"  # a team has only the game to lose to
