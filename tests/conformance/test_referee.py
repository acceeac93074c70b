"""The checks can fail: they accept a game worked out by hand, and refuse it once one thing is doctored."""

import pytest

from tests.conformance.leaks import check_frames
from tests.conformance.ledger import Ledger
from tests.conformance.referee import Referee

YIELD = {"type": "yield"}


def move(card):
    return {"type": "move", "card": card}


def strike(cards):
    return {"type": "strike", "cards": cards.split()}


def dodge(*seats):
    return {"type": "dodge", "seats": list(seats)}


def picture(turn, deck, positions, hands, prompts, wounds=(0, 0), committed=None, peeked="", winners=None):
    """Two seats and a spectator. `prompts` maps a seat to "move", or to a kind and its legal actions."""
    hands = [hand.split() for hand in hands]
    states = []
    for seat, hand in [*enumerate(hands), (None, [])]:
        prompt = prompts.get(seat)
        kind, *legal = ("move", *map(move, hand)) if prompt == "move" else prompt or [None]
        players = [
            {
                "position": positions[i],
                "wounds": wounds[i],
                "cards": len(hands[i]),
                "committed": i == committed,
            }
            for i in (0, 1)
        ]
        view = {
            "turn": turn,
            "phase": "move" if "move" in prompts.values() else "other",
            "deck": deck,
            "hand": hand,
            "peeked": peeked.split() if seat == 0 else [],
            "players": players,
        }
        prompt = kind and {"kind": kind, "legal": legal, "ms_left": None}
        states.append(
            {"seat": seat, "view": view, "prompt": prompt, "result": winners and {"winners": winners}}
        )
    return states


# fmt: off
def game():
    """The steps, by name: who acts, how, and the picture that follows."""
    both = {0: "move", 1: "move"}
    return {
        "deal": (None, None, picture(1, 40, ["3H", "6D"], ["8H 2C 7H 7S 9H", "5C 9D KS 2H 4D"], both)),
        "commit": (0, move("8H"), picture(
            1, 40, ["3H", "6D"], ["8H 2C 7H 7S 9H", "5C 9D KS 2H 4D"], {1: "move"}, committed=0)),
        "reveal": (1, move("5C"), picture(
            1, 40, ["8H", "5C"], ["2C 7H 7S 9H", "9D KS 2H 4D"], {0: ("dodge", dodge(), dodge(1))})),
        "ki": (0, dodge(1), picture(
            2, 37, ["8H", "5C"], ["2C 7H 7S 9H QD", "9D KS 2H 4D TC JS"], both, peeked="TC JS")),
        "commit 2": (1, move("4D"), picture(
            2, 37, ["8H", "5C"], ["2C 7H 7S 9H QD", "9D KS 2H 4D TC JS"], {0: "move"},
            committed=1, peeked="TC JS")),
        "cross": (0, move("2C"), picture(
            2, 37, ["2C", "4D"], ["7H 7S 9H QD", "9D KS 2H TC JS"],
            {0: ("lead", *map(strike, ["7H", "7S", "7H 7S", "9H", "QD"]))})),
        "lead": (0, strike("7H 7S"), picture(
            2, 37, ["2C", "4D"], ["9H QD", "9D KS 2H TC JS"],
            {1: ("answer", {"type": "block", "card": "KS"}, YIELD)})),
        "wound": (1, YIELD, picture(
            3, 37, ["2C", "6S"], ["9H QD AS AH AD", "9D KS 2H TC JS 3S"], both, wounds=(0, 1))),
        "commit 3": (1, move("KS"), picture(
            3, 37, ["2C", "6S"], ["9H QD AS AH AD", "9D KS 2H TC JS 3S"], {0: "move"},
            wounds=(0, 1), committed=1)),
        "cross 2": (0, move("9H"), picture(
            3, 37, ["9H", "6S"], ["QD AS AH AD", "9D 2H TC JS 3S"],
            {0: ("lead", *map(strike, ["QD", "AS", "AH", "AD", "AS AH", "AS AD", "AH AD", "AS AH AD"]))},
            wounds=(0, 1))),
        "lead 2": (0, strike("AS AH"), picture(
            3, 37, ["9H", "6S"], ["QD AD", "9D 2H TC JS 3S"], {1: ("answer", YIELD)}, wounds=(0, 1))),
        "out": (1, YIELD, picture(
            3, 43, ["9H", None], ["QD AD 4S 4H 4C", ""], {}, wounds=(0, 2), winners=[0])),
    }
# fmt: on


def referee_after(steps, last):
    referee = Referee({}, steps["deal"][2])
    for name in list(steps)[1 : list(steps).index(last) + 1]:
        referee.judge(*steps[name])
    return referee


def test_the_game_worked_out_by_hand_is_accepted():
    assert referee_after(game(), "out").winners == [0]


@pytest.mark.parametrize(
    ("step", "viewer", "path", "value", "complaint"),
    [
        ("deal", 2, "view players 1 position", "3S", "rule 2"),
        ("deal", 2, "view players 1 position", "8H", "rule 2"),
        ("deal", 2, "view deck", 41, "rule 2"),
        ("deal", 1, "view hand 0", "8H", "rule 1"),
        ("deal", 2, "view hand", ["8H"], "spectator, hand"),
        ("commit", 1, "view players 0 committed", False, "committed"),
        ("commit", 1, "view players 0 cards", 4, "cards"),
        ("commit", 1, "view players 0 position", "8H", "position"),
        ("reveal", 0, "prompt", None, "kind"),
        ("reveal", 0, "prompt legal", [dodge(1)], "legal"),
        ("ki", 0, "view peeked", [], "seat 0, peeked"),
        ("ki", 1, "view peeked", ["QD"], "seat 1, peeked"),
        ("ki", 0, "view hand", ["2C", "7H", "7S", "9H"], "should draw 1"),
        ("ki", 0, "view hand 4", "3H", "top of the deck"),  # In a pyre.
        ("ki", 0, "view hand 4", "9D", "top of the deck"),  # In the other hand.
        ("ki", 0, "view hand 4", "TC", "top of the deck"),  # Drawn by both.
        ("ki", 2, "view deck", 36, "deck should count"),
        ("ki", 0, "view turn", 1, "turn"),
        ("cross", 0, "view peeked", ["TC", "JS"], "peeked"),
        ("cross", 0, "prompt kind", "quick", "kind"),
        ("lead", 1, "prompt legal", [YIELD], "legal"),
        ("wound", 0, "view players 1 wounds", 0, "wounds"),
        ("wound", 0, "view hand 4", "7H", "top of the deck"),  # Just put under the deck.
        ("wound", 2, "view players 1 position", "2D", "rule 18"),  # On a taken square.
        ("wound", 2, "view players 1 position", "4D", "rule 18"),  # Just put under the deck.
        ("wound", 2, "view deck", 38, "rule 18"),
        ("wound", 0, "result", {"winners": [0]}, "winners"),
        ("out", 0, "view players 1 position", "6S", "position"),
        ("out", 2, "view deck", 38, "deck should count"),
        ("out", 2, "result", {"winners": [1]}, "winners"),
    ],
)
def test_a_doctored_state_is_refused(step, viewer, path, value, complaint):
    steps = game()
    *parents, leaf = [int(key) if key.isdigit() else key for key in path.split()]
    target = steps[step][2][viewer]
    for key in parents:
        target = target[key]
    target[leaf] = value
    with pytest.raises(AssertionError, match=complaint):
        referee_after(steps, step)


def naming(card):
    return [{"type": "new", "events": [{"text": f"seat 0 holds {card}."}]}]


@pytest.mark.parametrize(
    ("step", "viewer", "card"),
    [
        ("deal", None, "8H"),
        ("commit", 1, "8H"),  # Committed face down.
        ("ki", None, "TC"),  # Only the dodger sees it.
        ("ki", 0, "9D"),  # Held from before the dodge.
        ("cross", 0, "TC"),  # The peek ended at the reveal.
        ("out", 0, "9D"),  # Rule 18: it went under the deck unseen.
    ],
)
def test_a_leak_is_found(step, viewer, card):
    referee = referee_after(game(), step)
    with pytest.raises(AssertionError, match="was told of"):
        check_frames(referee, viewer, naming(card))


@pytest.mark.parametrize(("step", "viewer", "card"), [("deal", 0, "8H"), ("ki", 0, "TC"), ("lead", 1, "7H")])
def test_ones_own_peeked_and_played_cards_are_no_leak(step, viewer, card):
    check_frames(referee_after(game(), step), viewer, naming(card))


def test_the_ledger_refuses_what_recurs_or_changes():
    def prompted(seq, prompt_id):
        return [{"seq": seq, "seat": 0, "prompt": {"id": prompt_id, "kind": "lead", "legal": [YIELD]}}]

    ledger = Ledger()
    ledger.dealt(prompted(1, 1))
    with pytest.raises(AssertionError, match="changed"):
        ledger.saw(prompted(1, 2))
    with pytest.raises(AssertionError, match="seq 1 recurs"):
        ledger.acted(0, 1)
    ledger.acted(0, 2)
    with pytest.raises(AssertionError, match=r"seq \{1\} recurs"):
        ledger.dealt(prompted(1, 2))
    with pytest.raises(AssertionError, match="prompt id 1 recurs"):
        ledger.dealt(prompted(3, 1))
