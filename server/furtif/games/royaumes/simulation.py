"""Games played by the house bot, beside a careless player, or at random, to measure a pack."""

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

Party = Literal["alec", "mia", "both", "careless"]
"""`careless` is the bot beside a player who decides as it does, but for `CARELESSNESS` of their moves."""
CARELESSNESS = 0.3
LONG_WATCH = 10
"""In turns."""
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
    decisions: float = 0
    """A hero."""
    ending: int | None = None
    options_offered: Counter[tuple[Place, int]] = field(default_factory=Counter)
    """Beside another."""
    options_taken: Counter[tuple[Place, int]] = field(default_factory=Counter)
    watched: list[int] = field(default_factory=list)
    """For each fall of the first seat's hero, the turns until they were revived or the chapter ended."""

    def won_on(self, difficulty: str) -> bool:
        return self.won and self.retries_used <= RETRIES[difficulty]


def play(pack: Pack, party: Party, seed: int, at_random: bool = False) -> Report:
    """Played on easy. The bot does not look at its retries, so one game tells how each difficulty ends."""
    is_mia = party == "mia" or (party == "careless" and seed % 2 == 1)
    options = RoyaumesOptions(difficulty="easy", hero="mia" if is_mia else "alec")
    match, _ = RoyaumesMatch.deal(1 if party in ("alec", "mia") else 2, options, pack, str(seed))
    state, report, rng = match.state, Report(), Random(seed)
    dangers = [_optional_dangers(pack, chapter) for chapter in range(len(pack.kingdoms))]
    fell_in = None
    while state.asked:
        chapter, turn = state.chapter, state.turn
        if at_random:
            action = rng.choice(state.asked.decision.legal)
        else:
            (seat,) = match.decisions
            prompt = prompt_of(match, seat)
            action = partner.choose(pack, view_of(match, seat), prompt)
            if party == "careless" and seat == 0:
                action = _carelessly(action, prompt, rng)
            _note_decision(report, state, prompt, action, dangers[chapter])
        places = [hero.at for hero in state.heroes]
        for event in (each.public for each in match.apply(0, action).events):
            _note(report, event, chapter, places, dangers[chapter])
            if event.get("fell") and event["hero"] == 0:
                fell_in = turn
            elif fell_in is not None and event["type"] in ("revived", "lost", "ended"):
                report.watched.append(turn - fell_in)
                fell_in = None
    report.won, report.retries_used = bool(state.won), RETRIES["easy"] - state.retries
    report.moves /= len(state.heroes)
    report.decisions /= len(state.heroes)
    return report


def _carelessly(action: Json, prompt: Json, rng: Random) -> Json:
    """Any `go` can be drawn: a tunnel, an exit, a locked gate or a fatal step as well."""
    if action["type"] in ("go", "wait") and rng.random() < CARELESSNESS:
        goes: list[Json] = [each for each in prompt["legal"] if each["type"] == "go"]
        return rng.choice(goes)
    return action


def _note_decision(report: Report, state: State, prompt: Json, action: Json, dangers: set[CardId]) -> None:
    report.decisions += 1
    if prompt["kind"] == "move":
        offered = {
            (state.chapter, card) for card in _offered(state, prompt) & dangers
        } - report.dangers_entered
        report.dangers_offered |= offered
        report.dangers_chosen |= offered & {(state.chapter, action.get("to", ""))}
    elif prompt["kind"] == "choice" and len(prompt["legal"]) > 1:
        assert state.resolving
        place = state.chapter, state.resolving
        report.options_offered.update((place, each["option"]) for each in prompt["legal"])
        report.options_taken[place, action["option"]] += 1


def _is_danger(card: AdventureCard) -> bool:
    """It hurts, whatever is chosen there, and does not heal by more."""
    options = [(each.combat + each.trial, each.heal) for each in card.choices] or [(0, 0)]
    return all(card.combat + card.trial + hurts >= max(1, card.heal + heals) for hurts, heals in options)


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
    elif event["type"] == "ended" and event["won"]:
        report.ending = event.get("ending", 1)
