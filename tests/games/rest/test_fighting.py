"""Rules 11 to 19, and 22."""

from collections import Counter
from itertools import product

from furtif.games.rest.cards import DECK, answers
from tests.support.tables import Turn


def battle(turn):
    return turn.view(None)["battle"]


def test_rule_11_a_bystander_pulls_in_nobody():
    turn = Turn("2S>5H 9C", "4D>3C 9D", "7S>6D", "8H>7C")
    assert battle(turn)["order"] == [0, 1, 2]


def test_rule_11_a_bystander_between_two_crossings_joins_them_in_one_battle():
    turn = Turn("AS>4H 9C", "3D>2C 9D", "5S>KD", "8H>6C 9H", "7D>QC 9S")
    assert battle(turn)["order"] == [0, 4, 1, 3, 2]
    assert turn.state.groups == []


def test_rule_12_battles_go_by_leading_momentum():
    turn = Turn("AS>3H 5C", "2D>KC 4D", "TS>7H 6C", "9D>QC 4S")
    assert turn.asked == {2: "lead"}
    assert turn.strike(2, "6C").gives_up(3).asked == {0: "lead"}


def test_rule_12_equal_battles_go_by_their_leaders_turn_order():
    seats = ("AS>3H 5C", "2D>KC 4D", "TS>8H 6C", "9D>QC 4S")
    assert [Turn(*seats, turn=turn).asked for turn in (1, 3)] == [{2: "lead"}, {0: "lead"}]


def test_rule_13_the_first_lead_of_a_race_starts_and_the_other_keeps_their_cards():
    turn = Turn("3S>5H 9C", "7D>5C TD", race=True).strike(0, "9C")
    assert turn.told("quick") == [{"type": "quick", "seat": 0, "how": "race"}]
    assert turn.asked == {1: "answer"}
    assert turn.view(1)["hand"] == ["TD"]


def test_rule_13_a_draw_is_seeded_and_fair_and_shows_only_the_lead_that_won():
    def drawn(seed):
        turn = Turn("3S>5H 9C", "7D>5C TD", seed=str(seed)).strike(0, "9C")
        assert turn.step.sealed
        turn.strike(1, "TD")
        assert [each["cards"] for each in turn.told("struck")] == [[["9C"], ["TD"]][turn.step.drawn]]
        assert turn.state.shuffles.used == 0
        return turn.step.drawn

    winners = [drawn(seed) for seed in range(200)]
    assert winners[:20] == [drawn(seed) for seed in range(20)]
    assert min(Counter(winners)[seat] for seat in (0, 1)) > 80


def test_rule_13_only_those_with_a_card_race():
    assert Turn("3S>5H 9C", "7D>5C").asked == {0: "lead"}
    nobody = Turn("3S>5H", "7D>5C")
    assert (nobody.asked, nobody.legal(1)) == ({1: "lead"}, {"yield"})


def test_rule_14_crossers_slowest_first_then_bystanders_and_round_again():
    turn = Turn("AS>7H 2C TC", "5D>3C 3D", "4S>KD 4H", "TH>8C 5S")
    assert battle(turn)["order"] == [0, 2, 1, 3]
    turn = Turn("AS>7H 2C TC", "5D>3C 4D", "4S>KD 3H", "TH>8C 5S")
    assert turn.strike(0, "2C").strike(2, "3H").strike(1, "4D").strike(3, "5S").asked == {0: "answer"}


def test_rule_15_a_lead_is_any_set_of_one_rank():
    turn = Turn("2S>8H 7H 7S 7D KC", "5D>4C")
    sets = {"7D", "7H", "7S", "7D 7H", "7D 7S", "7H 7S", "7D 7H 7S", "KC"}
    assert turn.legal(0) == {f"strike {cards}" for cards in sets}


def test_rule_15_strength():
    high_to_low = "T98765432AJQK"
    for mine, theirs in product(high_to_low, repeat=2):
        can = high_to_low.index(mine) <= high_to_low.index(theirs)
        assert bool(answers([mine + "S"], [theirs + "H"])) == can


def test_rule_16_a_king_answers_a_king_as_an_ordinary_card():
    assert Turn("2S>8H KS", "5D>4C KH").strike(0, "KS").legal(1) == {"strike KH"}


def test_rule_16_blocking_with_the_last_card_loses():
    turn = Turn("2S>8H TS", "5D>4C KH").strike(0, "TS").block(1, "KH")
    assert (turn.asked, turn.legal(1)) == ({1: "lead"}, {"yield"})


def test_rule_17_the_losers_pyre_and_the_battles_cards_go_under_the_deck():
    turn = Turn("2S>8H TS 9S", "5D>4C KH 3D")
    turn.strike(0, "TS").block(1, "KH").strike(1, "3D").strike(0, "9S")
    assert turn.legal(1) == {"yield"}
    turn.gives_up(1)
    assert set(turn.state.deck[-6:]) == {"5D", "4C", "TS", "KH", "3D", "9S"}
    assert turn.state.players[0].pyre == ["2S", "8H"]


def test_rules_18_and_19_the_wounded_flips_a_free_square_and_all_refill():
    turn = Turn("2S>8H TS 2H 2D 2C 3H 3S 3C", "5D>4C 3D", top="QH 8D 9C").strike(0, "TS").gives_up(1)
    loser = turn.state.players[1]
    assert (loser.wounds, loser.position, loser.pyre) == (1, "9C", ["QH", "8D", "9C"])
    assert [len(player.hand) for player in turn.state.players] == [6, 6]
    assert turn.asked == {0: "move", 1: "move"}


def test_rule_18_if_the_deck_runs_out_the_last_number_stands():
    used = ("2S", "8H", "JS", "8D", "KC", "QD")
    hoard = " ".join(card for card in DECK if card not in used)
    turn = Turn(f"2S>8H JS {hoard}", "8D>KC QD").strike(0, "JS").gives_up(1)
    assert turn.state.players[1].position == "8D"
    assert sorted(turn.told("placed")[0]["flipped"]) == ["8D", "JS", "KC"]


def test_rule_18_a_second_wound_buries_the_hand_unseen():
    turn = Turn("2S>7H TS", "5D>4C 3D 3C", "TH>KD", wounds=(0, 1, 0)).strike(0, "TS").gives_up(1)
    out = turn.view(None)["players"][1]
    assert (out["position"], out["cards"], out["pyre"]) == (None, 0, [])
    assert set(turn.state.deck[-5:]) == {"5D", "4C", "TS", "3D", "3C"}
    assert "3D" not in str([event.seen_by(0) for event in turn.events])
    assert (turn.asked, turn.match.winners) == ({0: "move", 2: "move"}, None)


def test_rule_19_a_bystander_refills_too():
    turn = Turn("2S>6H TC", "5D>3C 9D", "9S>7D").strike(0, "TC").gives_up(1)
    assert turn.drew("refill") == {0: 5, 1: 5, 2: 3}


def test_rule_19_the_last_one_alive_wins():
    turn = Turn("2S>8H TS", "5D>4C 3D", wounds=(1, 1)).strike(0, "TS").gives_up(1)
    assert (turn.match.winners, turn.asked) == ([0], {})


def test_rule_22_without_brawl_only_crossings_link():
    assert battle(Turn("2S>6H 9C", "5D>3C 9D", "9S>7D", brawl=False))["order"] == [0, 1]
