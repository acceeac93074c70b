"""The free actions before a move: reviving, handing items over, and using one."""

from furtif.games.royaumes.bot.situation import Situation
from furtif.protocol.adventure import Use
from furtif.protocol.wire import Json

FRAIL = 2


def help_ally(now: Situation) -> Json | None:
    """Revive with half its hearts. Keep what the kingdom needs in one pair of safe hands."""
    if revivals := [action for action in now.legal if action["type"] == "revive"]:
        return revivals[min(len(revivals), now.me["hearts"] // 2) - 1]
    for action in now.legal:
        if action["type"] == "take" or (action["type"] == "give" and _is_better_given(now, action["item"])):
            return action
    return None


def heal_itself(now: Situation) -> Json | None:
    """When it is frail, or next to a card that would leave it so. Until then the item may serve better."""
    action = next((action for action, use in _uses(now) if use.heal), None)
    is_needed = action and (now.me["hearts"] <= FRAIL or now.thrifty.hearts - _worst_ahead(now) < FRAIL)
    return action if is_needed else None


def _worst_ahead(now: Situation) -> int:
    appraisal = now.thrifty
    return max(
        move.own + appraisal.due_damage(move.to) - appraisal.least_damage(move.to) for move in now.moves
    )


def tunnel_item(now: Situation) -> Json | None:
    return next((action for action, use in _uses(now) if use.tunnel), None)


def _uses(now: Situation) -> list[tuple[Json, Use]]:
    actions = (action for action in now.legal if action["type"] == "use")
    return [(action, use) for action in actions if (use := now.pack.items[action["item"]].use)]


def _is_better_given(now: Situation, item: str) -> bool:
    """A frail ally gets protection and healing. A sound one gets a key, to add to theirs or to keep safe."""
    assert now.ally
    if now.ally["hearts"] <= FRAIL:
        gear = now.pack.items[item]
        protects = any(amount for _, amount in (*gear.spares, *gear.reduces)) and now.pack.sharing == "ask"
        return now.me["hearts"] > FRAIL and bool(protects or (gear.use and gear.use.heal))
    wanted = now.wanted_with.get(item)
    return bool(wanted and (now.me["hearts"] <= FRAIL or wanted.intersection(now.ally["items"])))
