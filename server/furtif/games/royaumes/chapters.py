"""Rules 2, 8, 9 and 15: how a chapter begins, and how it is won or lost."""

from collections.abc import Iterator, Sequence
from typing import Literal

from furtif.games.royaumes import hearts, rewards
from furtif.games.royaumes.packs.model import has_condition, lasts, meets_condition
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import CARD_IDS, CardId, Encounter, HeroId, Rewards
from furtif.protocol.wire import Json

RETRIES = {"easy": 2, "medium": 1, "expert": 0}
STALLED_AFTER, WARNED_AFTER = 20, 10

Loss = Literal["fallen", "stranded", "stalled", "gave_up"]


def kingdom_shown(state: State) -> Json:
    kingdom = state.pack.plain[state.kingdom_id]
    return {"id": state.kingdom_id, "name": kingdom["name"], "text": kingdom["text"]}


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
    state.given_to = {
        (card, hero)
        for card, hero in state.given_to
        if retry and ((own := getattr(state.cards[card].for_hero, hero)).items or own.xp)
    }
    state.chosen = {
        card: index
        for card, index in state.chosen.items()
        if retry and lasts(state.cards[card].choices[index])
    }
    state.told = {}
    for hero in state.heroes:
        hero.at = hero.came_from = "0"
        hero.plan, hero.spared, hero.digs = None, {}, False
        hero.hearts = hearts.allowance(state).start if retry else hero.hearts
    pick_text(state, "0")
    state.tell("chapter", kingdom=kingdom_shown(state), retry=retry)


def pick_text(state: State, card: CardId) -> None:
    """The first of a card's `texts` that fits those who are on it."""
    if texts := state.cards[card].texts:
        party = state.party([hero for hero in state.heroes if hero.at == card])
        state.told[card] = next((n for n, text in enumerate(texts) if meets_condition(text, party)), None)


def win(state: State) -> None:
    """The fragment is the team's, so each hero who stands gains its XP. Those sent away win nothing."""
    standing = state.standing()
    if not standing or any(state.heroes[who].at != "ace" for who in standing):
        return
    title, text = state.plain_card("ace")["title"], state.text_of("ace")
    state.fragments += 1
    state.tell("fragment", fragments=state.fragments, title=title, text=text)
    if state.fragments == len(state.pack.kingdoms):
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
    state.tell("ended", won=won, **(_ending(state) if won else {"text": None}))


def _ending(state: State) -> Json:
    """The first of the pack's `endings` that fits, or else its `ending`, which counts last if it can come."""
    pack, party = state.pack, state.party(state.heroes)
    if not pack.endings:
        return {"text": pack.plain["ending"]}
    count = len(pack.endings) + all(has_condition(each) or each.lacks for each in pack.endings)
    fits = (number for number, each in enumerate(pack.endings, 1) if meets_condition(each, party))
    number = next(fits, count)
    ending = [*pack.plain["endings"], {"text": pack.plain["ending"]}][number - 1]
    return {"text": ending["text"], "title": ending.get("title"), "ending": number, "endings": count}


def _can_have_two_hearts(state: State, who: int) -> bool:
    """One to keep and one to give: by healing, or by a bonus that the hero's XP can still reach."""
    hero = state.heroes[who]
    if hero.hearts > 1:
        return True
    left = []
    for card in state.cards:
        for each in _left_to_give(state, card, hero.id) if card != "ace" else ():
            if each.heal:
                return True
            left.append(each)
    items = state.party(state.heroes).items | {*rewards.total(left).items}
    if any((use := state.pack.items[i].use) and use.heal for i in items):
        return True
    xp = sum(each.xp for each in left)
    boxes = (box for box in state.pack.boxes if hero.xp < box.xp <= hero.xp + xp)
    return any(state.pack.bonuses[bonus].hearts for box in boxes for bonus in box.choose)


def _left_to_give(state: State, card_id: CardId, hero: HeroId) -> Iterator[Rewards]:
    """What a card could still give to a hero whose ally is down, with the best of luck."""
    card = state.cards[card_id]
    yield rewards.not_yet_given(state, card_id, _at_best([card]))
    if card.choices and card_id not in state.chosen:
        yield _at_best(card.choices)
    if (own := getattr(card.for_hero, hero)) and (card_id, hero) not in state.given_to:
        yield own


def _at_best(encounters: Sequence[Encounter]) -> Rewards:
    sums = [
        rewards.total([each, *luck]) for each in encounters for luck in [[one] for one in each.luck] or [[]]
    ]
    heal, xp = max(each.heal for each in sums), max(each.xp for each in sums)
    return Rewards.model_construct(heal=heal, items=rewards.total(sums).items, xp=xp)
