"""Games played by the house bot, or at random, to measure a pack."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.chapters import RETRIES
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.moving import TOLL
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import AdventureCard, CardId
from furtif.protocol.royaumes import RoyaumesOptions
from furtif.protocol.wire import Json

Party = Literal["alec", "mia", "both"]
Place = tuple[int, CardId]
"""A chapter, and a card of it."""


@dataclass
class Report:
    """Of one game. Dangers are counted once a chapter, and only those that the ace does not need."""

    won: bool = False
    retries_used: int = 0
    moves: float = 0
    """A hero."""
    visits: Counter[Place] = field(default_factory=Counter)
    deaths: Counter[Place] = field(default_factory=Counter)
    dangers_laid: set[Place] = field(default_factory=set)
    dangers_entered: set[Place] = field(default_factory=set)
    dangers_offered: set[Place] = field(default_factory=set)
    """Not yet entered, and one step away while a step onto a card that is no danger was open too."""
    dangers_chosen: set[Place] = field(default_factory=set)
    """Entered at such a moment."""

    def won_on(self, difficulty: str) -> bool:
        return self.won and self.retries_used <= RETRIES[difficulty]


def play(pack: Pack, party: Party, seed: int, at_random: bool = False) -> Report:
    """Played on easy. The bot does not look at its retries, so one game tells how each difficulty ends."""
    options = RoyaumesOptions(difficulty="easy", hero="mia" if party == "mia" else "alec")
    match, _ = RoyaumesMatch.deal(2 if party == "both" else 1, options, pack, str(seed))
    state, report, rng = match.state, Report(), Random(seed)
    dangers = [_optional_dangers(pack, chapter) for chapter in range(len(pack.kingdoms))]
    while state.asked:
        chapter = state.chapter
        if at_random:
            action = rng.choice(state.asked.decision.legal)
        else:
            (seat,) = match.decisions
            prompt = prompt_of(match, seat)
            action = partner.choose(pack, view_of(match, seat), prompt)
            offered = {(chapter, card) for card in _offered(state, prompt) & dangers[chapter]}
            report.dangers_offered |= offered - report.dangers_entered
            report.dangers_chosen |= offered - report.dangers_entered & {(chapter, action.get("to", ""))}
        places = [hero.at for hero in state.heroes]
        for event in match.apply(0, action).events:
            _note(report, event.public, chapter, places, dangers[chapter])
    report.won, report.retries_used = bool(state.won), RETRIES["easy"] - state.retries
    report.moves /= len(state.heroes)
    return report


def _is_danger(card: AdventureCard) -> bool:
    """It hurts, and does not heal by more."""
    return card.combat + card.trial >= max(1, card.heal)


def _optional_dangers(pack: Pack, chapter: int) -> set[CardId]:
    kingdom = pack.kingdoms[chapter]
    return {each for each, card in kingdom.cards.items() if _is_danger(card)} - kingdom.needed


def _offered(state: State, prompt: Json) -> set[CardId]:
    """The cards one free step away, if one of them is no danger."""
    moves = (
        go for go, cost in zip(prompt["legal"], prompt["costs"], strict=True) if cost and not cost["blocked"]
    )
    steps = {go["to"] for go in moves if go["type"] == "go" and go["way"] not in TOLL}
    return set() if all(_is_danger(state.cards[card]) for card in steps) else steps


def _note(report: Report, event: Json, chapter: int, places: list[CardId], dangers: set[CardId]) -> None:
    if event["type"] == "laid" and event["side"] and event["card"] in dangers:
        report.dangers_laid.add((chapter, event["card"]))
    elif event["type"] == "went":
        places[event["hero"]] = event["card"]
        report.moves += event["way"] != "back"
        if event["way"] not in ("back", "wait"):
            report.visits[chapter, event["card"]] += 1
            if event["card"] in dangers:
                report.dangers_entered.add((chapter, event["card"]))
    elif event["type"] == "harmed" and event["fell"]:
        report.deaths[chapter, places[event["hero"]]] += 1
