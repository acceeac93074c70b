from random import Random

from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of
from tests.support.tables import Turn


def choice(turn, seat):
    return GAMES["rest"].choose("normal", turn.view(seat), prompt_of(turn.match, seat), Random(0))


def normal_wins(seats, normal, seed):
    game, rng = GAMES["rest"], Random(seed)
    match, _ = game.deal(seats, game.options(pace="instant"), str(seed), game.rules_version)
    while match.decisions:
        seat = next(iter(match.decisions))
        view, prompt = view_of(match, seat), prompt_of(match, seat)
        match.apply(seat, game.choose("normal" if seat == normal else "easy", view, prompt, rng))
    return match.winners == [normal]


def test_it_leads_its_triple_rather_than_a_ten():
    assert choice(Turn("2S>8H 4H 4S 4D TC", "5D>3C 9D 9S 2C 6C"), 0)["cards"] == ["4D", "4H", "4S"]


def test_it_blocks_rather_than_yields():
    assert choice(Turn("2S>8H TS", "5D>4C KH 3D").strike(0, "TS"), 1) == {"type": "block", "card": "KH"}


def test_it_dodges_with_a_weak_hand_and_fights_with_a_strong_one():
    assert choice(Turn("3H>8H QS JD", "6D>5C 2C 3C 4C 7C"), 0)["seats"] == [1]
    assert choice(Turn("3H>8H TS TD TC", "6D>5C 2C 3C 4C 7C"), 0)["seats"] == []


def test_it_charges_without_breaking_its_set():
    assert choice(Turn("AS 9H 4H 4S 4D 2C", "5D 3C 7D 8S JC 6C"), 0)["card"] == "9H"


def test_it_beats_random_play_in_four_games_of_five():
    assert sum(normal_wins(2, game % 2, game // 2) for game in range(600)) >= 480
