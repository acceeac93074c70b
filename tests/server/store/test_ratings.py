"""What a rating is worth: docs/ladder.md."""

from itertools import count
from random import Random

import pytest
from openskill.models import PlackettLuce

from furtif.server.store import ratings


def play(standings, winner, loser, picked):
    standings |= {each.entrant: each for each in ratings.after(standings, [(winner, 0), (loser, 1)], picked)}


def test_a_newcomer_starts_where_the_model_does():
    assert (ratings.NEW.mu, ratings.NEW.sigma) == (PlackettLuce().mu, PlackettLuce().sigma)


def test_a_rating_is_provisional_after_21_even_games_and_settled_after_35():
    standings, marks = {}, []
    for game in range(35):
        play(standings, *("ab" if game % 2 else "ba"), picked=False)
        marks.append(ratings.is_provisional(standings["a"]))
    assert (all(marks[:26]), marks[-1]) == (True, False)


@pytest.mark.parametrize("prefix", ["", "go:"])
@pytest.mark.parametrize(("level", "ceiling"), [("easy", 1200), ("normal", 1350), ("hard", 1500)])
def test_a_house_bot_leads_to_its_ceiling_and_no_further_even_if_games_are_thrown_to_it(
    prefix, level, ceiling
):
    standings, house = {}, prefix + level
    for number in range(150):
        play(standings, house, f"thrower {number}", picked=True)
        play(standings, "farmer", house, picked=True)
    farmer = standings["farmer"]
    assert (farmer.rating, farmer.change, farmer.wins, ratings.is_provisional(farmer)) == (
        ceiling,
        0,
        150,
        True,
    )
    play(standings, house, "farmer", picked=True)
    assert standings["farmer"].change < 0


@pytest.mark.parametrize("scheme", ["one accomplice", "a new one each time", "trading wins first"])
def test_accomplices_lift_nobody_to_where_an_average_player_gets_by_quick_matches(scheme):
    standings, rng, numbers = {}, Random(1), count()
    for game in range(400):
        accomplice = f"new {next(numbers)}" if scheme == "a new one each time" else "friend"
        loses = scheme == "trading wins first" and game < 300 and game % 2
        play(standings, *((accomplice, "farmer") if loses else ("farmer", accomplice)), picked=True)
    for _ in range(150):
        play(standings, *rng.sample("abcdef", 2), picked=False)
    average = sum(standings[each].rating for each in "abcdef") / 6
    assert standings["farmer"].rating < min(average, 1450)
    assert ratings.is_provisional(standings["farmer"])


def test_a_rating_above_the_ceiling_is_not_pulled_down_by_a_win():
    strong = ratings.NEW._replace(entrant="a", mu=35, sigma=3, rating=2040, games=200)
    winner, _ = ratings.after({"a": strong}, [("a", 0), ("hard", 1)], picked=True)
    assert (winner.rating, winner.change, winner.games) == (2040, 0, 201)
