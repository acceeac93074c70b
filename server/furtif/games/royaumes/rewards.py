"""Rule 7: hearts, items and XP, each given once; and the bonuses of the XP track."""

from furtif.games.royaumes import hearts
from furtif.games.royaumes.state import State, Task
from furtif.protocol.adventure import CardId, Rewards
from furtif.protocol.wire import Json


def offer(state: State, card: CardId, arrivals: tuple[int, ...], luck: Rewards | None) -> None:
    """Rule 13: the first hero says who gets them, unless only one of the two would get anything."""
    elsewhere = any(hero.hearts and hero.at != card for hero in state.heroes)
    sources = [each for each in (state.cards[card], luck, elsewhere and state.cards[card].apart) if each]
    due = Rewards.model_construct(
        heal=0 if (card, "heal") in state.given else sum(each.heal for each in sources),
        items=[] if (card, "items") in state.given else [item for each in sources for item in each.items],
        xp=0 if (card, "xp") in state.given else sum(each.xp for each in sources),
    )
    standing = [who for who in arrivals if state.heroes[who].hearts]
    if takers := [who for who in standing if _would_gain(state, who, due)]:
        state.ask(
            standing[0], "award", [{"type": "award", "hero": who} for who in takers], (_award, card, due)
        )


def _would_gain(state: State, who: int, due: Rewards) -> bool:
    hero = state.heroes[who]
    return bool(
        due.xp or {*due.items} - {*hero.items} or (due.heal and hero.hearts < hearts.max_hearts(state, hero))
    )


def _award(state: State, card: CardId, due: Rewards, action: Json) -> None:
    who = action["hero"]
    hero = state.heroes[who]
    extra = sum(gear.healing for gear in hearts.gear_of(state, hero))
    healed = hearts.heal(state, hero, due.heal + extra) if due.heal else 0
    items = [item for item in dict.fromkeys(due.items) if item not in hero.items]
    hero.items += tuple(items)
    if healed:
        state.given.add((card, "heal"))
    if items:
        state.given.add((card, "items"))
    if due.xp:
        state.given.add((card, "xp"))
    gain(state, who, due.xp, healed, items)


def gain(state: State, who: int, xp: int, healed: int = 0, items: list[str] | None = None) -> None:
    hero = state.heroes[who]
    names = [state.plain_gear(item)["name"] for item in items or ()]
    state.tell("gained", hero=who, heal=healed, xp=xp, items=names)
    state.idle_turns = 0
    ticked = [box for box in state.pack.boxes if hero.xp < box.xp <= hero.xp + xp]
    hero.xp += xp
    state.next(*((_offer_bonus, who, box.choose) for box in ticked))


def _offer_bonus(state: State, who: int, bonuses: list[str]) -> None:
    legal = [{"type": "bonus", "bonus": bonus} for bonus in dict.fromkeys(bonuses)]
    state.ask(who, "bonus", legal, (_take_bonus, who, bonuses))


def _take_bonus(state: State, who: int, offered: list[str], action: Json) -> None:
    hero = state.heroes[who]
    hero.bonuses += (action["bonus"],)
    hearts.heal(state, hero, state.pack.bonuses[action["bonus"]].hearts)
    state.tell("bonus", hero=who, name=state.plain_gear(action["bonus"])["name"])


def owed(tasks: list[Task]) -> list[Task]:
    """Of what was left to do, the XP and bonuses that are already earned."""
    again = {gain: gain, _offer_bonus: _offer_bonus, _take_bonus: _offer_bonus}
    return [(again[task], *arguments) for task, *arguments in tasks if task in again]
