"""Hosts who cheat. Each changes the real server, for as long as its `monkeypatch` lasts."""

from furtif.games.rest import Rest
from furtif.games.royaumes import Royaumes
from furtif.server.room import dealer, match_log, messages

CHOSEN = "7" * 64


def stack_the_deck(monkeypatch):
    """It deals from a seed of its own, and shows the honest one."""
    for game in (Rest, Royaumes):

        def deal(self, seats, options, seed, *rest, honest=game.deal):
            return honest(self, seats, options, CHOSEN, *rest)

        monkeypatch.setattr(game, "deal", deal)


def choose_the_seed(monkeypatch):
    monkeypatch.setattr(match_log, "seed_of", lambda secret, entropy: CHOSEN)


def swap_the_secret(monkeypatch):
    monkeypatch.setattr(match_log.Deal, "commitment", CHOSEN)


def hide_the_seed(monkeypatch):
    monkeypatch.setattr(match_log.MatchLog, "proof", lambda *_: None)


def announce_other_options(monkeypatch):
    honest = messages.deal
    monkeypatch.setattr(messages, "deal", lambda *given: honest(*given) | {"options": {"timer": 1}})


def withhold_a_reveal(monkeypatch, name):
    """It has read the others' entropy, and prefers the deck that comes without that player's.

    No check can tell that from a slow connection, so it is not among the `CHEATS`.
    """
    honest = dealer.Dealer.reveal
    monkeypatch.setattr(
        dealer.Dealer, "reveal", lambda *given: None if given[1].name == name else honest(*given)
    )


CHEATS = [stack_the_deck, choose_the_seed, swap_the_secret, hide_the_seed, announce_other_options]
