"""Rule 7: hearts, items and XP, each given once; and the bonuses of the XP track."""

from collections.abc import Sequence

from furtif.games.royaumes import hearts
from furtif.games.royaumes.state import State, Task
from furtif.protocol.adventure import CardId, Rewards
from furtif.protocol.wire import Json


def total(sources: Sequence[Rewards]) -> Rewards:
    return Rewards.model_construct(
        heal=sum(each.heal for each in sources),
        items=[item for each in sources for item in each.items],
        xp=sum(each.xp for each in sources),
    )


def not_yet_given(state: State, card: CardId, rewards: Rewards) -> Rewards:
    return Rewards.model_construct(
        heal=0 if (card, "heal") in state.given else rewards.heal,
        items=[] if (card, "items") in state.given else rewards.items,
        xp=0 if (card, "xp") in state.given else rewards.xp,
    )


def of_card(state: State, card: CardId, arrivals: tuple[int, ...], luck: Rewards | None) -> None:
    elsewhere = any(hero.hearts and hero.at != card for hero in state.heroes)
    sources = [each for each in (state.cards[card], luck, elsewhere and state.cards[card].apart) if each]
    offer(state, arrivals, not_yet_given(state, card, total(sources)), card)


def of_hero(state: State, card: CardId, who: int, due: Rewards) -> None:
    """What a card keeps for one hero, once."""
    hero = state.heroes[who]
    if hero.hearts and (card, hero.id) not in state.given_to and _would_gain(state, who, due):
        state.given_to.add((card, hero.id))
        offer(state, (who,), due)


def offer(state: State, arrivals: tuple[int, ...], due: Rewards, card: CardId | None = None) -> None:
    """Rule 13: the first hero says who gets them, unless only one of the two would get anything.

    A `card` notes what it has given, so as not to give it again.
    """
    standing = [who for who in arrivals if state.heroes[who].hearts]
    if takers := [who for who in standing if _would_gain(state, who, due)]:
        if state.pack.sharing == "fair":
            takers = [max(takers, key=lambda who: _need(state, who, due))]
        legal = [{"type": "award", "hero": who} for who in takers]
        state.ask(standing[0], "award", legal, (_award, card, due))


def _would_gain(state: State, who: int, due: Rewards) -> bool:
    hero = state.heroes[who]
    return bool(
        due.xp or {*due.items} - {*hero.items} or (due.heal and hero.hearts < hearts.max_hearts(state, hero))
    )


def _need(state: State, who: int, due: Rewards) -> tuple[int, int, int]:
    """Fair shares: an item to one who lacks it, healing to the weaker, the rest to the one with less XP."""
    hero = state.heroes[who]
    return len({*due.items} - {*hero.items}), -hero.hearts if due.heal else 0, -hero.xp


def _award(state: State, card: CardId | None, due: Rewards, action: Json) -> None:
    who = action["hero"]
    hero = state.heroes[who]
    extra = sum(gear.healing for gear in hearts.gear_of(state, hero))
    healed = hearts.heal(state, hero, due.heal + extra) if due.heal else 0
    items = [item for item in dict.fromkeys(due.items) if item not in hero.items]
    hero.items += tuple(items)
    if card and healed:
        state.given.add((card, "heal"))
    if card and items:
        state.given.add((card, "items"))
    if card and due.xp:
        state.given.add((card, "xp"))
    gain(state, who, due.xp, healed, items)


def gain(state: State, who: int, xp: int, healed: int = 0, items: Sequence[str] = ()) -> None:
    hero = state.heroes[who]
    state.tell("gained", hero=who, heal=healed, xp=xp, items=state.names_of(items))
    state.idle_turns = 0
    hero.xp += xp
    state.next(*bonuses_due(state, who, xp))


def bonuses_due(state: State, who: int, gained: int) -> list[Task]:
    """For the boxes that the XP just gained has ticked."""
    xp = state.heroes[who].xp
    return [(offer_bonus, who, box.choose) for box in state.pack.boxes if xp - gained < box.xp <= xp]


def offer_bonus(state: State, who: int, bonuses: list[str]) -> None:
    legal = [{"type": "bonus", "bonus": bonus} for bonus in dict.fromkeys(bonuses)]
    state.ask(who, "bonus", legal, (_take_bonus, who, bonuses))


def _take_bonus(state: State, who: int, offered: list[str], action: Json) -> None:
    hero = state.heroes[who]
    hero.bonuses += (action["bonus"],)
    hearts.heal(state, hero, state.pack.bonuses[action["bonus"]].hearts)
    state.tell("bonus", hero=who, name=state.plain_gear(action["bonus"])["name"])


def _offer_again(state: State, card: CardId | None, due: Rewards) -> None:
    """A card still holds what it did not give, but a settled option does not."""
    if card is None:
        offer(state, tuple(state.standing()), due.model_copy(update={"heal": 0}))


def owed(tasks: list[Task]) -> list[Task]:
    """Of what was left to do, the XP, bonuses and rewards of an option that are already earned."""
    again = {gain: gain, offer_bonus: offer_bonus, _take_bonus: offer_bonus, _award: _offer_again}
    return [(again[task], *arguments) for task, *arguments in tasks if task in again]
