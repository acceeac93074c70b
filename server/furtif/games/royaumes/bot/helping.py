"""The free actions before a move: reviving, handing items over, and using one."""

from furtif.games.royaumes.bot.situation import Situation
from furtif.games.royaumes.packs.model import items_needed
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
    hearts, uses = now.me["hearts"], [action for action in now.legal if action["type"] == "use"]
    for action in uses:
        use = now.pack.items[action["item"]].use
        if use and use.heal and (hearts <= FRAIL or now.thrifty.hearts - _worst_ahead(now) < FRAIL):
            return action
    return None


def _worst_ahead(now: Situation) -> int:
    appraisal = now.thrifty
    return max(
        move.own + appraisal.due_damage(move.to) - appraisal.least_damage(move.to) for move in now.moves
    )


def tunnel_item(now: Situation) -> Json | None:
    uses = ((action, now.pack.items[action["item"]].use) for action in now.legal if action["type"] == "use")
    return next((action for action, use in uses if use and use.tunnel), None)


def _is_better_given(now: Situation, item: str) -> bool:
    """A frail ally gets protection and healing. A sound one gets a key, to add to theirs or to keep safe."""
    assert now.ally
    if now.ally["hearts"] <= FRAIL:
        gear = now.pack.items[item]
        protects = any(amount for _, amount in (*gear.spares, *gear.reduces)) and now.pack.sharing == "ask"
        return now.me["hearts"] > FRAIL and bool(protects or (gear.use and gear.use.heal))
    asked = ({*items_needed(now.kingdom.cards[card])} for card in now.closed())
    wanted = next((each for each in asked if item in each), set())
    return bool(wanted and (now.me["hearts"] <= FRAIL or wanted.intersection(now.ally["items"])))
