"""What is left of the turn, which no view shows.

Each guess is a list of the rules' own tasks, whose first should ask the seat's prompt. The events say
how far the turn has come, and the first guess that does ask that prompt is taken. With no events there
are merely more guesses to try.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from furtif.games.royaumes import exploring, forecast, moving, resolving, rewards
from furtif.games.royaumes.imagining.recalling import BEFORE_MOVING, by_moves, is_a_move, since, this_attempts
from furtif.games.royaumes.resolving import Visit
from furtif.games.royaumes.state import State, Task
from furtif.protocol.adventure import CardId, Encounter, Outcome, Rewards
from furtif.protocol.royaumes import RoyaumesPromptFields
from furtif.protocol.wire import Json

Guess = list[Task]


def resume(state: State, prompt: Json, events: Sequence[Json], rng: Random) -> None:
    """Leaves the state asking that prompt, or raises `ValueError`."""
    if prompt.get("hero") in range(len(state.heroes)):
        for told in (events, ()):
            for (task, *arguments), *rest in _guesses(state, prompt, told, rng):
                trial = state.copy()
                trial.todo = rest
                task(trial, *arguments)
                if _asks(trial, prompt):
                    state.asked, state.todo = trial.asked, trial.todo
                    return
    raise ValueError("the prompt is not the one that came with this view")


def _asks(state: State, prompt: Json) -> bool:
    if state.asked is None:
        return False
    who, decision, _ = state.asked
    if (who, decision.kind, decision.legal) != (prompt["hero"], prompt["kind"], prompt["legal"]):
        return False
    # Only its prices tell which kind of harm a split is about.
    return decision.kind != "split" or has_the_prices_of(state, prompt)


def has_the_prices_of(state: State, prompt: Json) -> bool:
    read = RoyaumesPromptFields.model_validate
    return read(forecast.explain(state)) == read(prompt)


def _guesses(state: State, prompt: Json, events: Sequence[Json], rng: Random) -> Iterator[Guess]:
    if prompt["kind"] in BEFORE_MOVING:
        yield _before_moving(state, prompt, events)
    elif state.resolving is None:
        yield from _before_the_first_turn(state, prompt, events, rng)
    else:
        last_turn = by_moves(this_attempts(events))[1:][-1:]
        for visit, later in _visits(state, state.resolving, prompt["hero"], *last_turn):
            rest = [(resolving.resolve, each) for each in later]
            for guess in _VisitUnderWay(state, visit, last_turn[0] if last_turn else None, rng).guesses(
                prompt
            ):
                yield guess + rest


def _before_moving(state: State, prompt: Json, events: Sequence[Json]) -> Guess:
    who, kind = prompt["hero"], prompt["kind"]
    rest: Guess = [(moving.ask_for_moves,), (moving.make_moves,)]
    this_turn = since(events, lambda event: event["type"] in ("went", "chapter"))
    _recall_free_actions(state, this_turn)
    if kind == "move":
        _read_the_moves(state, who, prompt["legal"], this_turn)
        return rest
    ally = state.ally_of(who)
    if ally and state.standing() == [who, 1 - who] and ally.at != state.heroes[who].at:
        rest.insert(0, (exploring.offer, 1 - who))
    return [(exploring.offer if kind == "explore" else exploring.ask_to_place, who), *rest]


def _recall_free_actions(state: State, this_turn: Sequence[Json]) -> None:
    """Who has opened a tunnel, and what has changed hands."""
    for event in this_turn:
        if event["type"] == "used" and event["tunnel"]:
            state.heroes[event["hero"]].digs = True
        elif event["type"] == "traded":
            held = state.heroes[event["hero"]].items
            state.traded.update(item for item in held if state.plain_gear(item)["name"] == event["name"])


def _read_the_moves(state: State, who: int, legal: list[Json], this_turn: Sequence[Json]) -> None:
    """The same, as far as the legal actions prove it; and who may still explore."""
    hero, ally = state.heroes[who], state.ally_of(who)
    if not state.cards[hero.at].tunnel:
        hero.digs = any(action.get("way") == "tunnel" for action in legal)
    state.explorer = who if exploring.EXPLORE in legal else None
    if ally is None or ally.at != hero.at:
        return
    giver, taker = (hero, ally) if ally.hearts else (ally, hero)
    state.traded.update(item for item in giver.items if item not in taker.items)
    state.traded -= {action["item"] for action in legal if action["type"] in ("give", "take")}
    # A hero who is revived on their turn to be first moves before the one who was offered to explore.
    kinds = {(event["type"], event.get("hero")) for event in this_turn}
    was_alone = ("revived", who) in kinds and ("laid", 1 - who) not in kinds
    if was_alone and not ally.plan and exploring.can_explore(state, 1 - who):
        state.explorer = 1 - who


def _before_the_first_turn(
    state: State, prompt: Json, events: Sequence[Json], rng: Random
) -> Iterator[Guess]:
    """The XP of a fragment is being given, or what was owed when the last attempt was given up."""
    lately = since(events, is_a_move)
    if prompt["kind"] == "bonus":
        rest: Guess = []
        if any(event["type"] == "fragment" for event in lately):
            gains = since(lately, lambda event: event["type"] == "fragment")
            paid = {event["hero"] for event in gains if event["type"] == "gained"}
            rest = [(rewards.gain, who, 1) for who in state.standing() if who not in paid]
        yield _bonuses(state, prompt, lately) + rest
        return
    heroes = tuple(state.standing())
    for chose in (event for event in reversed(lately) if event["type"] == "chose"):
        for option in state.cards[chose["card"]].choices[chose["option"] :][:1]:
            for luck in _lucks(option, lately[lately.index(chose) :], rng):
                due = rewards.total(resolving.parts_of(option, luck))
                yield [(rewards.offer, heroes, due.model_copy(update={"heal": 0}))]
    yield [(rewards.offer, heroes, Rewards(xp=1))]  # its card is out of sight: the least that both would take


def _bonuses(state: State, prompt: Json, events: Sequence[Json]) -> Guess:
    """The one that is being chosen, and any more that the same XP has earned."""
    who = prompt["hero"]
    gained = next((event["xp"] for event in reversed(events) if event["type"] == "gained"), 0)
    taken = sum(each["type"] == "bonus" for each in since(events, lambda event: event["type"] == "gained"))
    offered = [action["bonus"] for action in prompt["legal"]]
    return [(rewards.offer_bonus, who, offered), *rewards.bonuses_due(state, who, gained)[taken + 1 :]]


def _visits(
    state: State, card: CardId, who: int, turn: Sequence[Json] = ()
) -> Iterator[tuple[Visit, list[Visit]]]:
    """The visit under way, with those that are to follow it."""
    everyone = tuple((state.first + offset) % len(state.heroes) for offset in range(len(state.heroes)))
    if card == "ace":
        yield Visit(card, everyone), []
    elif turn:
        fell = {event["hero"] for event in turn if event.get("harm") == "travel" and event["fell"]}
        moves = [
            each for each in turn if is_a_move(each) and each["way"] != "wait" and each["hero"] not in fell
        ]
        here = [at for at, move in enumerate(moves) if move["card"] == card]
        if here:
            later = [Visit(each["card"], (each["hero"],)) for each in moves[here[-1] + 1 :]]
            yield Visit(card, tuple(moves[at]["hero"] for at in here)), [v for v in later if v.card != "ace"]
    else:
        parties = [everyone, (who,)]
        for heroes in parties if all(hero.at == card for hero in state.heroes) else reversed(parties):
            yield Visit(card, heroes), []


def _lucks(encounter: Encounter, events: Sequence[Json], rng: Random) -> Sequence[Outcome | None]:
    """The outcomes that may have been drawn, in a random order. An event gives only the text of one."""
    texts = [event["text"] for event in events if event["type"] == "luck"][:1]
    told = [each for each in encounter.luck if each.text.model_dump() in texts] or encounter.luck
    return rng.sample(told, len(told)) or [None]


class _VisitUnderWay:
    """A card that is being resolved. `turn` is the events from this turn's moves on, or None."""

    def __init__(self, state: State, visit: Visit, turn: Sequence[Json] | None, rng: Random) -> None:
        self.state, self.visit, self.rng, self.is_told = state, visit, rng, turn is not None
        self.card = state.cards[visit.card]
        # Two visits in a turn can share a hero only if the first has sent them back.
        lately = since(
            turn or (), lambda each: each.get("way") == "back" and each["hero"] not in visit.heroes
        )
        own = [event for event in lately if event.get("card") in (visit.card, None)]
        cut = next((at for at, event in enumerate(own) if event["type"] == "chose"), len(own))
        self.before_choice, self.from_choice = own[:cut], own[cut:]

    def guesses(self, prompt: Json) -> Iterator[Guess]:
        if not self.from_choice:
            yield from self._on_the_card(prompt)
        if self.from_choice or not self.is_told:
            told = [event["option"] for event in self.from_choice[:1]]
            for index in range(len(self.card.choices)):
                if index in told or not told:
                    yield from self._on_an_option(prompt, index)

    def _on_the_card(self, prompt: Json) -> Iterator[Guess]:
        state, visit, kind, events = self.state, self.visit, prompt["kind"], self.before_choice
        harms = Counter(event["harm"] for event in events if event["type"] == "harmed")
        tests = [event["passed"] for event in events if event["type"] == "tested"]
        if kind == "split" and not harms["snow"]:
            yield resolving.on_arriving(state, visit)
        if kind == "split" and not harms["penalty"] and (False in tests or not self.is_told):
            yield resolving.on_failing(state, visit)
        for luck in _lucks(self.card, events, self.rng):
            if kind == "split":
                spends = True in tests if self.is_told else visit.card in state.passed
                own_blows = sum(each.combat > 0 for _, each in resolving.own_effects_at(state, visit))
                rest = resolving.after_damage(state, visit, luck, spends)
                yield from self._blows(self.card, luck, harms["combat"] > own_blows, rest)
            elif kind == "award":
                yield resolving.after_damage(state, visit, luck, spends=False)
            elif kind == "bonus":
                yield _bonuses(state, prompt, events) + resolving.after_rewards(state, visit, luck)
            else:
                yield [(resolving.offer_choice, visit), *resolving.after_choice(state, visit, luck)]

    def _on_an_option(self, prompt: Json, index: int) -> Iterator[Guess]:
        state, visit, kind, events = self.state, self.visit, prompt["kind"], self.from_choice
        option = self.card.choices[index]
        rest = resolving.after_choice(state, visit, _lucks(self.card, self.before_choice, self.rng)[0])
        for luck in _lucks(option, events, self.rng):
            parts = resolving.parts_of(option, luck)
            offer, *after_the_offer = resolving.after_settling(visit, parts, option.back)
            if kind == "split":
                has_fought = any(event.get("harm") == "combat" for event in events)
                settling: Guess = [(resolving.settle_option, visit, index, parts), *rest]
                yield from self._blows(option, luck, has_fought, settling)
            elif kind == "award":
                yield [offer, *after_the_offer, *rest]
            elif kind == "bonus":
                yield [*_bonuses(state, prompt, events), *after_the_offer, *rest]

    def _blows(
        self, encounter: Encounter, luck: Outcome | None, has_fought: bool, rest: Guess
    ) -> Iterator[Guess]:
        combat, trial = resolving.blows(self.state, self.visit, encounter, luck)
        if not has_fought:
            yield [combat, trial, *rest]
        yield [trial, *rest]
