"""Rules 1 to 10, 20 and 21."""

from furtif.games.rest import piles
from furtif.games.rest.cards import DECK, SQUARE
from furtif.games.rest.match import RestMatch
from furtif.games.rest.state import Player, Rules, State
from tests.support.tables import Turn, seated


class Stacked:
    """Stands for the deck's stream: each shuffle puts the next given cards on top."""

    def __init__(self, *tops):
        self.tops = list(tops)

    def shuffle(self, deck):
        top = self.tops.pop(0)
        deck[:] = [*top, *(card for card in deck if card not in top)]


def dealt(seats, *tops):
    state = State(Rules(), [Player() for _ in range(seats)], [], Stacked(*tops), None)
    piles.deal(state)
    return state


def test_rule_1_numbers_name_squares_and_faces_none():
    assert [SQUARE.get(rank + "S") for rank in "A29TJQK"] == [1, 2, 9, 10, None, None, None]


def test_rule_2_faces_and_taken_squares_are_flipped_past_and_stay_in_the_pyre():
    state = dealt(2, [*DECK[:10], "KS", "7H", "7D", "QC", "9S"])
    assert [player.hand for player in state.players] == [list(DECK[:5]), list(DECK[5:10])]
    assert [player.pyre for player in state.players] == [["KS", "7H"], ["7D", "QC", "9S"]]
    assert [player.position for player in state.players] == ["7H", "9S"]


def test_rule_2_a_deck_that_runs_out_is_dealt_again():
    hands = [card for card in DECK if SQUARE.get(card, 0) > 4] + ["KS"]
    state = dealt(5, [*hands, "AS", "2S", "3S", "4S"], [*DECK[27:], "AS", "2S", "3S", "4S", "5S"])
    assert [player.position for player in state.players] == ["AS", "2S", "3S", "4S", "5S"]
    assert [event.public["type"] for event in state.events] == ["dealt", *["placed"] * 5]
    assert len(state.deck) == 22


def test_rule_3_the_first_seat_goes_round():
    seats = ("AS 2H", "5S 6H", "9S TH")
    assert [seated(*seats, turn=turn).state.living() for turn in (1, 2, 3)] == [
        [1, 2, 0],
        [2, 0, 1],
        [0, 1, 2],
    ]


def test_rule_4_a_commit_shows_only_that_it_was_made():
    turn = Turn("2S>4H 9C", "9D 6C")
    assert turn.step.sealed
    assert turn.view(1)["players"][0] == seated("2S 4H 9C", "9D 6C").public_view()["players"][0] | {
        "committed": True
    }
    assert (turn.view(0)["hand"], turn.view(0)["chosen"]) == (["4H", "9C"], ["4H"])
    assert turn.asked == {1: "move"}


def test_rule_4_a_player_with_no_card_is_not_asked_and_stands_still():
    turn = Turn("2S", "9D>6C")
    assert turn.state.players[0].position == "2S"
    assert turn.drew() == {0: 2, 1: 1}


def test_rule_4_a_turn_passes_by_itself_when_nobody_has_a_card():
    match = seated("2S", "9D")
    assert (match.state.turn, sorted(match.decisions)) == (2, [0, 1])


def test_rules_5_and_6_a_face_goes_on_the_pyre_and_moves_nothing():
    turn = Turn("2S>QH", "9D>6C")
    assert [(p.position, p.pyre) for p in turn.state.players] == [("2S", ["2S", "QH"]), ("6C", ["9D", "6C"])]
    assert {each["seat"]: each["momentum"] for each in turn.told("moved")} == {0: 0, 1: 3}


def test_rule_7_leaving_a_shared_square_is_not_crossing_but_staying_is():
    assert Turn("5S>8H", "5D>KC").told("crossed") == []
    assert Turn("5S>QH", "5D>KC").told("crossed")[0]["how"] == "met"


def test_rule_8_stealth_follows_the_position_card_not_the_top_of_the_pyre():
    turn = Turn("3H>KS 8H", "6D>QC 5C")
    turn.play(0, type="move", card="8H").play(1, type="move", card="5C")
    assert turn.asked == {0: "dodge"}


def test_rule_8_equal_momentum_allows_no_dodge():
    assert Turn("3H>6H 9C", "7D>4C 9D").asked == {0: "quick", 1: "quick"}


def test_rule_8_a_slower_neighbour_who_crosses_someone_else_can_be_dodged():
    seats = ("AH>5H 9C", "8D>6C 9D", "7S>KC 9S")
    turn = Turn(*seats)
    assert turn.legal(0) == {"dodge", "dodge 1"}
    assert turn.dodge(0).view(0)["battle"]["bystanders"] == [0]
    assert Turn(*seats).dodge(0, 1).view(0)["battle"]["bystanders"] == []


def test_rule_8_a_neighbour_who_crosses_nobody_is_no_threat():
    assert Turn("AH>5H", "7D>6C").told("turn")[0]["turn"] == 2


def test_rule_8_dodgers_choose_at_once_opponent_by_opponent():
    turn = Turn("AH>TH 9C", "8D>3D 9D", "5S>KC 9S")
    assert turn.asked == {0: "dodge", 1: "dodge"}
    assert turn.legal(0) == {"dodge", "dodge 1", "dodge 2", "dodge 1 2"}
    assert turn.dodge(0, 1).step.sealed
    assert turn.view(1)["players"][0]["dodged"] == []


def test_rule_8_a_dodged_pair_can_meet_through_a_third_player():
    turn = Turn("AH>TH 9C", "8D>3C 9D", "5S>KC 9S").dodge(0, 1)
    assert turn.view(0)["battle"]["order"] == [0, 2, 1]


def test_rule_9_the_dodger_alone_sees_a_refill_and_only_until_the_next_reveal():
    turn = Turn("AH>TH", "6D>2C 9D", "4S>KC 2S", top="QS JS JH JD JC").dodge(0, 1, 2)
    turn.strike(1, "9D").gives_up(2)
    drawn = [card for each in turn.told("drew", seen_by=0) if each["seat"] for card in each["cards"]]
    assert len(drawn) == 10
    assert turn.view(0)["peeked"] == drawn
    assert turn.view(1)["peeked"] == turn.view(None)["peeked"] == []
    assert [each["cards"] for each in turn.told("drew", seen_by=None)] == [[], [], []]
    for seat in range(3):
        assert turn.view(0)["peeked"] == drawn
        turn.play(seat, **turn.match.decisions[seat].legal[0])
    assert turn.view(0)["peeked"] == []


def test_rule_9_a_card_that_is_seen_twice_in_a_turn_is_listed_once():
    state = seated("2S 3H", "9D 8C", top="AS AH").state
    state.players[0].dodged, state.players[0].peeks = (1,), ((1, "AS"),)
    piles.draw(state, {1: 2}, "refill")
    assert RestMatch(state).private_view(0)["peeked"] == ["AS", "AH"]


def test_rule_10_draws_go_one_card_at_a_time_in_turn_order():
    turn = Turn("2S>3H", "9D>8C", top="AS AH AD AC")
    assert [player.hand for player in turn.state.players] == [["AH", "AC"], ["AS", "AD"]]


def test_rule_10_an_empty_deck_is_made_again_from_all_but_the_position_cards():
    turn = Turn("2S>KH", "9D>8C", deck=1)
    assert turn.told("reshuffled") == [{"type": "reshuffled", "count": 49}]
    assert [player.pyre for player in turn.state.players] == [["2S"], ["8C"]]
    assert turn.drew() == {0: 2, 1: 2}


def test_rule_10_a_draw_falls_short_when_there_is_nothing_to_shuffle():
    hoard = " ".join(card for card in DECK if card not in ("2S", "3H", "9D", "8C"))
    turn = Turn(f"2S>3H {hoard}", "9D>8C")
    assert [(each["count"], each["due"]) for each in turn.told("drew")] == [(1, 2), (1, 2)]


def test_rule_20_the_ninth_quiet_turn_is_a_showdown_that_nobody_dodges():
    before = Turn("AH>4H", "TD>9C", quiet=7)
    assert before.told("battle") == []
    assert before.view(0)["showdown_in"] == 0
    turn = Turn("AH>4H 9H", "TD>9C 2D", "7S>KS 2S", quiet=8)
    assert len(turn.told("crossed")) == 3
    assert (turn.asked, turn.drew()) == ({0: "lead"}, {})
    assert turn.view(0)["showdown_in"] == 8


def test_rule_20_the_countdown_starts_at_eight_and_can_be_turned_off():
    assert RestMatch.deal(2, Rules(), "seed")[0].public_view()["showdown_in"] == 8
    turn = Turn("AH>4H", "TD>9C", quiet=50, showdown=0)
    assert (turn.told("battle"), turn.view(0)["showdown_in"]) == ([], None)


def test_rule_21_open_moves_are_face_up_and_one_by_one():
    turn = Turn("AH 2H", "5S>6H", "9D 8C", open=True)
    assert turn.asked == {2: "move"}
    assert [player["shown"] for player in turn.view(None)["players"]] == [None, "6H", None]
    assert turn.play(2, type="move", card="8C").asked == {0: "move"}
