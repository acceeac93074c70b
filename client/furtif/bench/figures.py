"""What a run is asked for, and what it finds. `--json` prints `Figures` as it stands."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from furtif.bench.counters import Counters, Traffic
from furtif.bench.load_table import SEATS
from furtif.bench.servers import Usage

_KEPT_UP = 0.97
_BUSY_SHARE = 0.85
_HARMLESS_LATENESS_MS = 3
_LOG_LINES = 20


@dataclass(frozen=True)
class Load:
    tables: int
    rate: float
    """Actions a second, over all the tables."""
    seconds: float
    warm_up: float
    spectators: int = 0

    @property
    def connections(self) -> int:
        return self.tables * SEATS + self.spectators


class Reading(NamedTuple):
    time: float
    own_cpu_seconds: float
    server: Usage | None
    actions: int
    games: int
    to_players: Traffic
    to_spectators: Traffic


@dataclass(frozen=True)
class Spread:
    count: int
    p50_ms: float
    p99_ms: float
    max_ms: float


@dataclass(frozen=True)
class Generator:
    cpu_share: float
    lateness: Spread | None
    was_the_limit: bool


@dataclass(frozen=True)
class Figures:
    """None stands for what could not be measured."""

    load: Load
    actions: int
    games: int
    achieved_rate: float
    kept_up: bool
    reveal: Spread | None
    """From when a turn's last commit was due until the last of the four seats has the reveal."""
    any_action: Spread | None
    cpu_us_an_action: float | None
    cpu_share: float | None
    kib_a_connection: float | None
    bytes_an_action: float | None
    frames_an_action: float | None
    spectator_frames: int
    errors: dict[str, int]
    server_log: list[str]
    generator: Generator


def spread_of(seconds: list[float]) -> Spread | None:
    if not (ordered := sorted(seconds)):
        return None
    ranks = (math.ceil(share * len(ordered)) - 1 for share in (0.5, 0.99, 1))
    return Spread(len(ordered), *(round(1000 * ordered[rank], 3) for rank in ranks))


def generator_of(cpu_share: float, lateness: Spread | None, latency: Spread | None) -> Generator:
    """It is the limit when it has no time to spare, or when half of the p99 may be its own lateness."""
    late = lateness and latency and lateness.p99_ms > max(_HARMLESS_LATENESS_MS, latency.p99_ms / 2)
    return Generator(round(cpu_share, 3), lateness, cpu_share > _BUSY_SHARE or bool(late))


def figures_of(
    load: Load, counters: Counters, empty: Usage | None, first: Reading, last: Reading, log: list[str]
) -> Figures:
    seconds, actions = max(last.time - first.time, load.seconds), last.actions - first.actions
    cpu = last.server.cpu_seconds - first.server.cpu_seconds if first.server and last.server else None
    grown = first.server.resident_bytes - empty.resident_bytes if first.server and empty else None
    own_share = (last.own_cpu_seconds - first.own_cpu_seconds) / seconds
    any_action = spread_of(counters.action_seconds)
    return Figures(
        load=load,
        actions=actions,
        games=last.games - first.games,
        achieved_rate=round(actions / seconds, 1),
        # An action that is under way at the end says nothing, however short the run.
        kept_up=actions + 1 >= _KEPT_UP * load.rate * load.seconds,
        reveal=spread_of(counters.reveal_seconds),
        any_action=any_action,
        cpu_us_an_action=_per(cpu, actions / 1e6),
        cpu_share=_per(cpu, seconds),
        kib_a_connection=_per(grown, load.connections * 1024),
        bytes_an_action=_per(last.to_players.bytes - first.to_players.bytes, actions),
        frames_an_action=_per(last.to_players.frames - first.to_players.frames, actions),
        spectator_frames=last.to_spectators.frames - first.to_spectators.frames,
        errors=dict(counters.errors),
        server_log=log[:_LOG_LINES],
        generator=generator_of(own_share, spread_of(counters.late_seconds), any_action),
    )


def _per(amount: float | None, units: float) -> float | None:
    return None if amount is None or not units else round(amount / units, 3)
