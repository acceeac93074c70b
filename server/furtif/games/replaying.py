"""Plays a replay again under the rules, and so checks it."""

from collections.abc import Iterator, Mapping
from typing import get_args

from pydantic import ValidationError

from furtif.games.interface import Event, Game, Match, Step, view_of
from furtif.games.interruptions import Interrupted
from furtif.protocol.deals import flaw_in, hash_of
from furtif.protocol.errors import first_problem
from furtif.protocol.events import CallOffCause, ForfeitCause
from furtif.protocol.options import RoomOptions
from furtif.protocol.replay import INTERRUPTIONS, BadReplay, Input, Replay, digest_of
from furtif.protocol.wire import Json


def verify(games: Mapping[str, Game], replay: Replay) -> None:
    """Raises `BadReplay` unless the seed, every input, the result and the digest hold together."""
    _check_deal(replay)
    game = _game_of(games, replay)
    material = hash_of(replay.material_text) if replay.material_text else None
    if material != replay.material or not game.can_play(replay.material_text):
        raise BadReplay("its pack is missing, changed or unplayable")
    winners = None
    for match, _ in steps(games, replay):
        winners = match.winners
    if winners is None:
        raise BadReplay("its inputs stop before the game ends")
    if winners != replay.result.winners:
        raise BadReplay(f"its result is not that of its inputs, whose winners are {winners}")
    if digest_of(replay.model_dump()) != replay.digest:
        raise BadReplay("it was changed after its digest was made")


def steps(games: Mapping[str, Game], replay: Replay) -> Iterator[tuple[Match, list[Event]]]:
    """After the deal, and after each input: the match, which the next step changes, and what happened."""
    game = _game_of(games, replay)
    match, step = game.deal(
        len(replay.seats), _options_of(game, replay), replay.seed, replay.rules_version, replay.material_text
    )
    yield match, list(step.events)
    yield from steps_after(games, replay, 0, match)


def steps_after(
    games: Mapping[str, Game], replay: Replay, step: int, match: Match
) -> Iterator[tuple[Match, list[Event]]]:
    """The rest of `steps`, from the match as it stood at that step. The match is changed."""
    game = _game_of(games, replay)
    is_rated = _options_of(game, replay).is_rated
    for index in range(step, len(replay.inputs)):
        given = replay.inputs[index]
        if given.by in INTERRUPTIONS and replay.format > 1 and match.decisions:
            match = Interrupted.around(game, match, len(replay.seats))
            played = _interrupt(match, given, len(replay.seats), is_rated)
        else:
            played = None if given.by in INTERRUPTIONS else _play(game, match, given)
        if played is None:
            raise BadReplay(f"input {index + 1} is not legal in the game that its seed deals")
        late = [Event({"type": "timeout", "seat": given.seat})] if given.by == "timeout" else []
        yield match, [*late, *played.events]


def frame(match: Match, events: list[Event], seat: int | None, seats: int) -> Json:
    """From a seat's eyes, or with None all hands open."""
    everything = seat is None
    return {
        "view": view_of(match, seat),
        "events": [
            each.public | (each.secret or {}) if everything else each.seen_by(seat) for each in events
        ],
        "waiting": sorted(match.decisions),
        "private": [match.private_view(each) for each in range(seats) if everything],
    }


def _game_of(games: Mapping[str, Game], replay: Replay) -> Game:
    game = games.get(replay.game)
    if game is None or not 1 <= replay.rules_version <= game.rules_version:
        raise BadReplay(f"this Furtif has no rules for {replay.game!a}, version {replay.rules_version}")
    if len(replay.seats) not in game.seats:
        raise BadReplay(f"{game.name} is not for {len(replay.seats)} seats")
    return game


def _options_of(game: Game, replay: Replay) -> RoomOptions:
    try:
        options = game.options.model_validate(replay.options)
    except ValidationError as error:
        raise BadReplay(f"of its options, {first_problem(error)}") from None
    for name, value in options.model_dump().items():
        if replay.options.get(name, value) != value:
            raise BadReplay(f"of its options, {name!a} contradicts another")
    return options


def _check_deal(replay: Replay) -> None:
    if (deal := replay.deal) is None:
        return
    if len(deal.pledges) != len(replay.seats):
        raise BadReplay("its pledges are not one a seat")
    if flaw := flaw_in(deal.commitment, deal.pledges, deal.secret, deal.entropy, replay.seed):
        raise BadReplay(flaw)


def _interrupt(match: Interrupted, given: Input, seats: int, is_rated: bool) -> Step | None:
    why = (given.action or {}).get("why")
    if given.action != {"why": why} or given.seat not in (None, *range(seats)):
        return None
    if given.by == "called_off" and why in get_args(CallOffCause):
        match.call_off()
    elif (
        given.by == "forfeit"
        and is_rated
        and why in get_args(ForfeitCause)
        and given.seat in match.contenders()
    ):
        match.forfeit(given.seat)
    else:
        return None
    return Step([Event({"type": given.by, "seat": given.seat, "why": why})])


def _play(game: Game, match: Match, given: Input) -> Step | None:
    if given.seat is None:
        may_give_up = given.action is None and given.by == "player" and game.can_give_up and match.decisions
        return match.give_up() if may_give_up else None
    decision = match.decisions.get(given.seat)
    legal = decision.find(given.action) if decision else None
    return None if legal is None else match.apply(given.seat, legal)
