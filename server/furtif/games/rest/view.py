"""What a seat may know. Each field is listed here, so a new field of the state is hidden by default."""

from functools import cache

from furtif.games.rest.cards import Card
from furtif.games.rest.crossing import ki, path_of
from furtif.games.rest.state import Battle, Path, State
from furtif.protocol.wire import Json


def public_view(state: State) -> Json:
    return {
        "game": "rest",
        "turn": state.turn,
        "phase": state.phase,
        "deck": len(state.deck),
        "showdown_in": state.showdown_in,
        "players": [_player(state, seat) for seat in range(len(state.players))],
        "battle": _battle(state.battle) if state.battle else None,
    }


def private_view(state: State, seat: int | None) -> Json:
    if seat is None:
        return {"seat": None, "hand": [], "chosen": [], "peeked": [], "peeks": []}
    player, choice = state.players[seat], state.sealed.get(seat)
    return {
        "seat": seat,
        "hand": player.hand[:],
        "chosen": _cards_in(choice) if choice else [],
        "peeked": [card for _, card in player.peeks] if player.peeks else [],
        "peeks": [{"seat": other, "card": card} for other, card in player.peeks] if player.peeks else [],
    }


def previews(state: State, seat: int) -> list[Json]:
    player = state.players[seat]
    return [_preview(player.position, card) for card in player.hand]


@cache
def _preview(position: Card, card: Card) -> Json:
    path = path_of(position, card)
    return {
        "card": path.card,
        "square": path.end,
        "momentum": path.momentum,
        "ki": ki(path.momentum),
        "stealthy": path.stealthy,
    }


@cache
def shown_path(path: Path) -> Json:
    return path._asdict()


def _cards_in(action: Json) -> list[Card]:
    return [action["card"]] if "card" in action else list(action.get("cards", ()))


def _player(state: State, seat: int) -> Json:
    player = state.players[seat]
    committed = seat in state.sealed
    face_up = committed and state.rules.open and state.phase == "move"
    path = state.paths.get(seat)
    return {
        "position": player.position,
        "square": player.square,
        "wounds": player.wounds,
        "cards": len(player.hand),
        "committed": committed,
        "shown": state.sealed[seat]["card"] if face_up else None,
        "pyre": player.pyre[:],
        "path": shown_path(path) if path else None,
        "dodged": list(player.dodged),
    }


def _battle(battle: Battle) -> Json:
    return {
        "crossers": battle.group.crossers,
        "bystanders": battle.group.bystanders,
        "leaders": battle.group.leaders,
        "order": list(battle.order),
        "to_beat": list(battle.to_beat),
        "cards": list(battle.cards),
    }
