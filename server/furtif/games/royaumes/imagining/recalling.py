"""What the events of an adventure tell, and its view does not."""

from collections.abc import Callable, Sequence

from furtif.games.royaumes import chapters
from furtif.games.royaumes.packs.model import lasts
from furtif.games.royaumes.resolving import effects_for
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import CardId
from furtif.protocol.wire import Json

BEFORE_MOVING = ("explore", "place", "move")
"""The kinds of prompt that come before a turn's moves are made."""


def since(events: Sequence[Json], marks: Callable[[Json], bool]) -> Sequence[Json]:
    """The events after the last one that `marks`, or all of them."""
    last = next((at for at in reversed(range(len(events))) if marks(events[at])), -1)
    return events[last + 1 :]


def this_attempts(events: Sequence[Json]) -> Sequence[Json]:
    return since(events, lambda event: event["type"] == "chapter")


def is_a_move(event: Json) -> bool:
    """One that a hero chose, waiting included."""
    return bool(event["type"] == "went" and event["way"] != "back")


def by_moves(events: Sequence[Json]) -> list[list[Json]]:
    """Cut where each turn's moves begin, since no event marks a turn. The first part has no move."""
    parts: list[list[Json]] = [[]]
    moving: list[int] = []
    for event in events:
        if is_a_move(event):
            if not moving or event["hero"] in moving:
                parts.append([])
                moving = []
            moving.append(event["hero"])
        elif event.get("harm") != "travel":
            moving = []
        parts[-1].append(event)
    return parts


def this_attempt(state: State, events: Sequence[Json], is_warned: bool, kind: str) -> None:
    """Whether the ace is still to be resolved; and the idle turns, until the view warns of them."""
    parts = by_moves(this_attempts(events))
    idle, has_laid = 0, False
    for part in parts:
        if part is not parts[0]:
            idle, has_laid = idle + (not has_laid), False
        for event in part:
            has_laid |= event["type"] == "laid"
            settled = event["type"] == "chose" and state.chosen.get(event["card"]) == event["option"]
            if settled or event["type"] in ("laid", "gained"):
                idle = 0
    if not is_warned:
        state.idle_turns = min(idle + (kind in BEFORE_MOVING and not has_laid), chapters.WARNED_AFTER - 1)
    if len(parts) == 1:  # no move has been made, or the events are missing
        state.ace_due = state.resolving != "ace" and any(hero.at == "ace" for hero in state.heroes)
    for part in parts[1:]:
        moves = [event for event in part if is_a_move(event)]
        state.ace_due |= any(move["card"] == "ace" and move["way"] != "wait" for move in moves)
        fell = any(event.get("harm") == "travel" and event["fell"] for event in part)
        if [move["card"] for move in moves] == ["ace"] * len(state.heroes) and not fell:
            state.ace_due = False


def earlier_attempts(state: State, events: Sequence[Json]) -> None:
    """Rule 9: what a retry keeps of the cards that have not been turned up again."""
    chapter = since(events, lambda event: event["type"] == "fragment")
    if not any(
        event["type"] == "chapter" and event["kingdom"]["id"] == state.kingdom_id for event in chapter
    ):
        return
    in_view = {*state.spots, *state.revealed, *state.deck[: state.face_up]}
    for part in by_moves(chapter[: len(chapter) - len(this_attempts(chapter))]):
        arrivals: dict[CardId, list[int]] = {}
        for move in filter(is_a_move, part):
            if move["way"] != "wait" or move["card"] == "ace":
                arrivals.setdefault(move["card"], []).append(move["hero"])
        for card, heroes in arrivals.items():
            if card not in in_view:
                _recall_visit(state, card, heroes, part)


def _recall_visit(state: State, card_id: CardId, heroes: list[int], events: Sequence[Json]) -> None:
    card, standing = state.cards[card_id], set(heroes)
    option: int | None = None
    is_first_gain = True
    for event in events:
        kind, is_theirs = event["type"], event.get("hero") in heroes
        if kind == "tested" and event["card"] == card_id and event["passed"]:
            state.passed.add(card_id)
        elif kind == "chose" and event["card"] == card_id:
            option = event["option"]
        elif kind == "harmed" and event["fell"]:
            standing.discard(event["hero"])
        elif kind == "gained" and is_theirs and option is None:
            _recall_gain(state, card_id, event, is_first_gain)
            is_first_gain = False
    if option is not None and standing and option < len(card.choices) and lasts(card.choices[option]):
        state.chosen[card_id] = option


def _recall_gain(state: State, card_id: CardId, gain: Json, is_first: bool) -> None:
    """A card gives its common reward first, and then what it keeps for each hero."""
    card, hero = state.cards[card_id], state.heroes[gain["hero"]]
    common = [each for each in (card, card.apart, *card.luck) if each]
    names = state.names_of(item for each in common for item in each.items)
    has_xp = (card_id, "xp") not in state.given and any(each.xp for each in common)
    has_items = (card_id, "items") not in state.given and any(name in names for name in gain["items"])
    own = None if (card_id, hero.id) in state.given_to else effects_for(card, hero)
    could_be_common = is_first and (has_items or (has_xp and gain["xp"]))
    if own and (own.xp or own.items) and own.xp == gain["xp"] and not could_be_common:
        state.given_to.add((card_id, hero.id))
    elif is_first:
        if gain["xp"]:
            state.given.add((card_id, "xp"))
        if gain["items"]:
            state.given.add((card_id, "items"))
