from random import Random
from typing import get_args

import pytest
from pydantic import TypeAdapter

from furtif.games.rest.match import RestMatch
from furtif.games.rest.state import Rules
from furtif.protocol.messages import Event
from furtif.protocol.rest import RestEvent
from furtif.terminal.games.rest.story import Story
from furtif.terminal.words import SeatNames, Words
from furtif.texts import LANGUAGES
from tests.support.tables import Turn

EVENTS = TypeAdapter(list[Event])
NAMES = ["Ana", "Zoé", "Bob", "Dan", "Eve"]


def told(events, seat, words):
    parsed = EVENTS.validate_python([event.seen_by(seat) for event in events])
    return [line.plain for line in Story(words, SeatNames(words, NAMES, seat), parsed).lines()]


@pytest.mark.parametrize(
    ("seat", "language", "line"),
    [
        (0, "en", "You passed Zoé, momentum 5 against 2: you lead."),
        (1, "en", "Ana passed you, momentum 5 against 2: Ana leads."),
        (None, "en", "Ana passed Zoé, momentum 5 against 2: Ana leads."),
        (0, "fr", "Vous croisez Zoé, élan 5 contre 2 : vous attaquez."),
    ],
)
def test_a_battle_is_told_with_its_cause_from_each_side(seat, language, line):
    assert told(Turn("2S>7H 9C", "5D>3C").events, seat, Words(language))[-1] == line


def test_a_brawl_says_why_the_bystander_is_in():
    lines = told(Turn("2S>6H 9C", "5D>3C", "9S>7D", top="AS KH").events, 2, Words("en"))
    assert lines[1] == "Ki, for crossing nobody: you draw A♠ K♥."
    assert lines[-1] == "Brawl: you are within one square, and are pulled in."


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_event_can_be_told_to_every_seat(language):
    words, kinds = Words(language), set()
    for seed in range(12):
        rng = Random(seed)
        match, step = RestMatch.deal(5, Rules(2, seed % 4 == 0, True, seed % 2 == 0), str(seed))
        steps = [step]
        while match.decisions:
            seat = rng.choice(sorted(match.decisions))
            steps.append(match.apply(seat, rng.choice(match.decisions[seat].legal)))
        for step in (step for step in steps if step.events):
            kinds.update(event.public["type"] for event in step.events)
            for seat in (0, 3, None):
                lines = told(step.events, seat, words)
                assert lines
                assert not any("{" in line for line in lines)
    assert len(kinds) == len(get_args(RestEvent))


def test_the_last_view_can_still_be_drawn_with_the_next_games_fewer_names():
    assert SeatNames(Words("en"), ["Ana", "Bob"], 0).name(2).plain == ""
