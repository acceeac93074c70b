"""Rules 2, 8, 9 and 15: how a chapter begins, and how it is won or lost."""

from typing import Literal

from furtif.games.royaumes import hearts, rewards
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS
from furtif.protocol.wire import Json

RETRIES = {"easy": 2, "medium": 1, "expert": 0}
STALLED_AFTER, WARNED_AFTER = 20, 10

Loss = Literal["fallen", "stranded", "stalled", "gave_up"]


def kingdom_shown(state: State) -> Json:
    kingdom = state.pack.plain[KINGDOM_IDS[state.chapter]]
    return {"id": KINGDOM_IDS[state.chapter], "name": kingdom["name"], "text": kingdom["text"]}


def begin(state: State, retry: bool = False) -> None:
    """What is left of the turn is dropped. A retry keeps what was passed, since that may have spent a key."""
    state.deck = [card for card in CARD_IDS if card not in ("0", "ace")]
    state.shuffles.shuffle(state.deck)
    state.deck.append("ace")
    state.spots, state.visited = {"0": (0, 0)}, {"0"}
    state.face_up = state.ace_due = False
    state.revealed, state.idle_turns, state.todo, state.resolving = (), 0, [], None
    state.given = {each for each in state.given if retry and each[1] != "heal"}
    state.passed = state.passed if retry else set()
    for hero in state.heroes:
        hero.at = hero.came_from = "0"
        hero.plan, hero.spared = None, {}
        hero.hearts = hearts.allowance(state).start if retry else hero.hearts
    state.tell("chapter", kingdom=kingdom_shown(state), retry=retry)


def win(state: State) -> None:
    """The fragment is the team's, so each hero who stands gains its XP."""
    if not (standing := state.standing()):
        return
    ace = state.plain_card("ace")
    state.fragments += 1
    state.tell("fragment", fragments=state.fragments, title=ace["title"], text=ace["text"])
    if state.fragments == len(KINGDOM_IDS):
        _end(state, won=True)
    else:
        begin(state)
        state.next(*((rewards.gain, who, 1) for who in standing))


def why_lost(state: State) -> Loss | None:
    standing = state.standing()
    if not standing:
        return "fallen"
    if len(standing) < len(state.heroes) and not _can_have_two_hearts(state, standing[0]):
        return "stranded"
    return "stalled" if state.idle_turns >= STALLED_AFTER else None


def lose(state: State, why: Loss) -> None:
    state.tell("lost", why=why)
    if state.retries:
        state.retries -= 1
        begin(state, retry=True)
    else:
        _end(state, won=False)


def _end(state: State, won: bool) -> None:
    state.won, state.todo, state.resolving = won, [], None
    state.tell("ended", won=won, text=state.pack.plain["ending"] if won else None)


def _can_have_two_hearts(state: State, who: int) -> bool:
    """One to keep and one to give: by a card's healing, or by a bonus that its XP can still reach."""
    hero, xp = state.heroes[who], 0
    if hero.hearts > 1:
        return True
    for card_id, card in state.cards.items():
        if card_id != "ace":
            if (card_id, "heal") not in state.given and any(each.heal for each in (card, *card.luck)):
                return True
            if (card_id, "xp") not in state.given:
                xp += card.xp + max((each.xp for each in card.luck), default=0)
    boxes = (box for box in state.pack.boxes if hero.xp < box.xp <= hero.xp + xp)
    return any(state.pack.bonuses[bonus].hearts for box in boxes for bonus in box.choose)
