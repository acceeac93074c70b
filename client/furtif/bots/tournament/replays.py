"""Chooses the replays that a tournament's page holds."""

import base64
from collections import defaultdict
from typing import NamedTuple

from furtif.bots.tournament.batches import Duel
from furtif.bots.tournament.results import SAMPLED_LOSSES, Results
from furtif.protocol.replay import make_replay, write_replay

MOST_BYTES = 4_000_000


class Download(NamedTuple):
    number: int
    file_name: str
    address: str
    """A `data:` URL."""


def downloads(results: Results) -> dict[tuple[int, int], list[Download]]:
    """By winner and loser. Each gets a first replay before any gets a second, up to `MOST_BYTES` in all."""
    place = {line.entry: place for place, line in enumerate(results.standings())}
    # If there is not room for one each, the games between neighbours in the standings say most.
    outcomes = sorted(
        results.samples, key=lambda each: (abs(place[each[0]] - place[each[1]]), place[each[1]])
    )
    chosen, room = defaultdict[tuple[int, int], list[Download]](list), MOST_BYTES
    for turn in range(SAMPLED_LOSSES):
        for outcome in outcomes:
            if turn < len(results.samples[outcome]) and not results.has_one_out(outcome):
                download = _download(results, outcome, results.samples[outcome][turn])
                room -= len(download.address)
                if room < 0:
                    return chosen
                chosen[outcome].append(download)
    return chosen


def _download(results: Results, outcome: tuple[int, int], duel: Duel) -> Download:
    pair, (game, options, _) = sorted(outcome), results.plan.setup
    series = results.plan.series(pair)
    seated = [pair[side] for side in series.seating(duel.number)]
    seats = [{"name": results.records[index].name, "bot": True} for index in seated]
    seed, winners = series.seed_of(duel.number), [seated.index(outcome[0])]
    replay = make_replay(
        game.name, game.rules_version, options.model_dump(), seats, seed, duel.inputs, winners
    )
    data = base64.b64encode(write_replay(replay).encode()).decode()
    file_name = f"{game.name}-{duel.number + 1:04}-{replay['digest'][:8]}.json"
    return Download(duel.number, file_name, f"data:application/json;base64,{data}")
