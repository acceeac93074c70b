"""Hosts who cheat. Each changes the real server, for as long as its `monkeypatch` lasts."""

from furtif.games.rest import Rest
from furtif.games.royaumes import Royaumes
from furtif.server.room import match_log, messages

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


CHEATS = [stack_the_deck, choose_the_seed, swap_the_secret, hide_the_seed, announce_other_options]
