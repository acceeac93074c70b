"""The worked examples of the rules. The cards after a move are the rest of that hand."""

from tests.support.tables import Turn


def test_two_who_keep_apart_draw_by_their_momentum():
    turn = Turn("2S>4H", "9D>6C")
    assert turn.told("crossed") == []
    assert turn.drew() == {0: 2, 1: 1}


def test_paths_that_overlap_but_keep_their_order_do_not_cross():
    turn = Turn("2S>6H", "5D>8C")
    assert turn.told("crossed") == []
    assert turn.drew() == {0: 1, 1: 1}


def test_passing_someone_who_stands_still_is_crossing():
    turn = Turn("2S>7H 9C", "5D>KC 9D")
    assert turn.state.players[1].position == "5D"
    assert turn.told("battle")[0]["momentum"] == [5, 0]
    assert turn.asked == {0: "lead"}
    assert turn.drew() == {}


def test_one_square_and_equal_momentum_make_a_quick_fight():
    turn = Turn("3S>5H 9C", "7D>5C 9D")
    assert turn.told("battle")[0]["momentum"] == [2, 2]
    assert turn.asked == {0: "quick", 1: "quick"}


def test_a_dodger_draws_too_and_sees_what_the_dodged_draws():
    turn = Turn("3H>8H", "6D>5C")
    assert turn.asked == {0: "dodge"}
    assert turn.legal(0) == {"dodge", "dodge 1"}
    turn.dodge(0, 1)
    assert turn.drew() == {0: 1, 1: 2}
    assert sorted(turn.view(0)["peeked"]) == sorted(turn.view(1)["hand"])
    assert turn.view(1)["peeked"] == []


def test_one_colour_is_not_one_suit():
    assert Turn("3H>8D 9C", "6D>5C 9D").asked == {0: "lead"}


def test_a_stealthy_player_who_is_slower_cannot_dodge():
    assert Turn("4H>5H 9C", "8D>2C 9D").asked == {1: "lead"}


def test_a_bystander_draws_ki_and_is_then_pulled_in():
    turn = Turn("2S>6H 9C", "5D>3C 9D", "9S>7D")
    assert [(each["seat"], each["other"]) for each in turn.told("crossed")] == [(0, 1)]
    assert turn.drew() == {2: 2}
    assert turn.view(0)["battle"]["bystanders"] == [2]
    assert turn.view(0)["battle"]["order"] == [0, 1, 2]


def test_a_nine_and_a_ten_are_no_pair():
    turn = Turn("2S>8H 7H 7S", "5D>4C 9D TC KS 2H").strike(0, "7H 7S")
    assert turn.legal(1) == {"block KS", "yield"}
    turn.block(1, "KS")
    assert turn.asked == {1: "lead"}
    assert turn.legal(1) == {"strike 9D", "strike TC", "strike 2H"}


def test_who_can_answer_must_and_may_not_block():
    turn = Turn("2S>8H JS", "5D>4C AD KH").strike(0, "JS")
    assert turn.legal(1) == {"strike AD"}
