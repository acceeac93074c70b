"""Two games that differ only in what a seat may not know look the same to that seat."""

from random import Random

import pytest

from furtif.games.interface import Decision, prompt_of
from furtif.games.rest import Rest, moving, view
from furtif.games.rest.cards import DECK, HAND_ORDER
from furtif.server.room import records
from furtif.server.room.story import Story
from tests.server.room.harness import Harness

SPECTATOR = 9


class Swapped(Rest):
    """The same deal, with some cards changed for others."""

    def __init__(self, swap):
        self.swap = swap

    def deal(self, *arguments):
        match, step = super().deal(*arguments)
        state = match.state
        state.deck = [self.swap[card] for card in state.deck]
        for seat, player in enumerate(state.players):
            player.hand = sorted(map(self.swap.get, player.hand), key=HAND_ORDER)
            if seat in state.decisions:
                state.decisions[seat] = Decision("move", [{"type": "move", "card": c} for c in player.hand])
        return match, step


def may_know(state, before, observer):
    """Worked out from the rules and the true state, never from what the server sent."""
    known = {card for player in state.players for card in player.pyre}
    known.update(state.battle.cards if state.battle else ())
    if state.rules.open and state.phase == "move":
        known.update(action["card"] for action in state.sealed.values())
    if observer != SPECTATOR:
        known.update(state.players[observer].hand)
        for dodged in state.players[observer].dodged:
            known.update(set(state.players[dodged].hand) - set(before.players[dodged].hand))
    # A move's card is shown even if a reshuffle takes it off the pyre in the same step.
    return known | {path.card for path in state.paths.values()}


def change_ones_mind(room, seat, move):
    """Commits a move and takes it back, unless it would be shown."""
    if len(room.table.prompts.open) > 1:
        room.act(seat, move)
        assert room.reply(room.ask(seat, "take_back")) == "ok"


def twin_games(seed):
    """What one observer received in a game, and in its twin, for as long as both allow the same play."""
    rng = Random(seed)
    people = rng.randint(2, 5)
    observer = rng.choice([*range(people), SPECTATOR])
    options = {"seed": seed, "open": rng.random() < 0.2, "quick": "draw", "showdown": rng.choice([2, 8])}
    first = Harness(people, **options)
    state, plays, marks = first.table.match.state, [], []
    regrets, regretted = Random(f"regrets {seed}"), {}
    known, buried_hands = may_know(state, state, observer), []
    while first.table.prompts.open and len(plays) < seed % 60:
        before, prompt = state.copy(), rng.choice(list(first.table.prompts.open.values()))
        plays.append((prompt, rng.choice(prompt.decision.legal)))
        marks.append(len(first.inbox[observer]))
        if prompt.decision.kind == "move" and regrets.random() < 0.3:
            regretted[len(plays) - 1] = regrets.choice(prompt.decision.legal)
            change_ones_mind(first, prompt.seat, regretted[len(plays) - 1])
        first.act(prompt.seat, plays[-1][1])
        first.state(observer)
        first.ask(observer, "story")
        known |= may_know(state, before, observer)
        if state.players[prompt.seat].position is None:
            buried_hands.append(before.players[prompt.seat].hand)
    # A buried hand is shuffled from its sorted order: to change a part of it would move the rest.
    known.update(card for hand in buried_hands if known.intersection(hand) for card in hand)

    hidden = [card for card in DECK if card not in known]
    swap = dict(zip(DECK, DECK, strict=True)) | dict(
        zip(hidden, rng.sample(hidden, len(hidden)), strict=True)
    )
    second = Harness(people, Swapped(swap), **options)
    for number, ((prompt, action), mark) in enumerate(zip(plays, marks, strict=True)):
        twin = {key: swap[value] if key == "card" else value for key, value in action.items()}
        if "cards" in action:
            twin["cards"] = sorted(map(swap.get, action["cards"]))
        if twin not in second.table.prompts.open[prompt.seat].decision.legal:
            # A yield or a block tells everyone something of a hand, so here the games part lawfully.
            return first.inbox[observer][:mark], second.inbox[observer]
        if number in regretted:
            # Only the seat that takes a card back may tell it from any other of its hand.
            other = regrets.choice(second.table.prompts.open[prompt.seat].decision.legal)
            change_ones_mind(second, prompt.seat, regretted[number] if prompt.seat == observer else other)
        second.act(prompt.seat, twin)
        second.state(observer)
        second.ask(observer, "story")
    # The proof comes with the result, and opens every hand.
    return tuple(
        [each | {"proof": None} if each.get("result") else each for each in room.inbox[observer]]
        for room in (first, second)
    )


def test_games_that_differ_only_in_hidden_cards_look_the_same():
    met = set()
    for seed in range(400):
        seen, seen_in_twin = twin_games(seed)
        assert seen == seen_in_twin, f"seed {seed}"
        met.update(event["type"] for message in seen for event in message.get("events", []))
        met.update(key for message in seen for key in message)
    assert met >= {"can_take_back", "dodged", "quick", "blocked", "wounded", "shown", "won"}


@pytest.mark.parametrize(
    "leak",
    [
        lambda state: state.deck[-1:],
        lambda state: [len({card[0] for card in player.hand}) for player in state.players],
        lambda state: sorted(str(action) for action in state.sealed.values()),
    ],
    ids=["a card of the deck", "who has a pair", "a commit"],
)
def test_the_twins_would_show_a_leak(monkeypatch, leak):
    honest = view.public_view
    monkeypatch.setattr(view, "public_view", lambda state: honest(state) | {"leak": leak(state)})
    assert any(seen != seen_in_twin for seen, seen_in_twin in map(twin_games, range(20)))


def test_the_twins_would_show_a_leak_in_the_story(monkeypatch):
    honest = Story.page
    monkeypatch.setattr(Story, "page", lambda story, seat, after: honest(story, 0, after))
    assert any(seen != seen_in_twin for seen, seen_in_twin in map(twin_games, range(60)))


def test_the_twins_would_show_a_card_that_was_taken_back(monkeypatch):
    honest = moving.take_back

    def take_back(state, seat):
        state.tell("regretted", card=state.sealed[seat]["card"])
        honest(state, seat)

    monkeypatch.setattr(moving, "take_back", take_back)
    assert any(seen != seen_in_twin for seen, seen_in_twin in map(twin_games, range(20)))


def test_the_seed_and_its_secret_are_sent_only_with_the_result():
    room = Harness(2, bots=1, timer=1)
    room.wait(3600)
    (seed,) = (record.seed for record in room.records if isinstance(record, records.Started))
    (secret,) = (record.secret for record in room.records if isinstance(record, records.Announced))
    assert room.table.status == "over"
    for inbox in room.inbox.values():
        *during, last = inbox
        assert seed not in str(during) and secret not in str(during)
        assert last["result"] and (last["proof"]["seed"], last["proof"]["secret"]) == (seed, secret)


def test_a_house_bot_is_given_its_seats_view_and_nothing_else():
    class Spy(Rest):
        def choose(self, level, view, prompt, rng, material):
            given.append((view, prompt))
            return super().choose(level, view, prompt, rng)

    given = []
    room = Harness(1, Spy(), bots=1)
    match = room.table.match.copy()
    room.wait(5)
    ((view, prompt),) = given
    assert view == match.public_view() | match.private_view(1)
    assert prompt == prompt_of(match, 1)
