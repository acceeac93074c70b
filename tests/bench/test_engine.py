"""What the engine counts, against a server in the test's own loop."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from furtif.bench import engine
from furtif.bench.connections import Connector
from furtif.bench.counters import Counters
from furtif.bench.figures import Load, Spread, generator_of, spread_of
from furtif.bench.load_table import SEATS, LoadTable
from furtif.bench.rest_table import RestTable
from furtif.client.address import Address
from furtif.server.limits import NO_RATE_LIMITS, Rate
from furtif.server.store.interface import StoredReplay
from furtif.system.failure import Failure

NO_BAR = SimpleNamespace(show=lambda *_: None)


def target_of(site, usage=lambda: None):
    return SimpleNamespace(address=Address.parse(site.address), usage=usage, logged=list)


async def test_a_stalled_server_shows_its_queue(site):
    """Nothing is committed while the load is offered, so each action waits at least until the end."""
    # The usage is read before the tables are set, and at each end of the measured part.
    steps = iter([lambda: None, site.store.shut, site.store.open.set])
    target = target_of(site, usage=lambda: next(steps)())
    figures = await engine.measure(target, RestTable.open, Load(2, 100, 0.4, 0), NO_BAR)
    assert (figures.actions, figures.kept_up) == (0, False)
    assert figures.any_action.count == 40
    assert figures.any_action.p50_ms >= 200
    assert figures.any_action.max_ms >= 400


async def test_every_deal_has_the_entropy_of_every_seat(site):
    counters = Counters()
    with closing(Connector(Address.parse(site.address), counters)) as connector:
        table = await RestTable.open(connector, 0)
        while counters.games < 2:
            await table.play(1)
    assert not counters.errors
    assert sum(isinstance(change, StoredReplay) for commit in site.store.commits for change in commit) == 2


async def test_a_rate_limit_stops_the_setting_of_tables(site):
    await site.restart(limits=replace(NO_RATE_LIMITS, acts=Rate(0, 1)))
    with pytest.raises(Failure, match="rate_limited; run the server with --no-rate-limits"):
        await engine.measure(target_of(site), RestTable.open, Load(1, 100, 0.1, 0), NO_BAR)


class Revealing(LoadTable):
    def act(self):
        return True

    def on_message(self, seat, message):
        self.confirm(seat)


def test_a_reveal_is_timed_once_the_last_seat_has_it():
    counters = Counters(measured_from=0)
    table = Revealing(counters, [])
    table.offer(0)
    for seat in range(SEATS):
        assert not counters.reveal_seconds
        table.on_message(seat, b"")
    assert len(counters.reveal_seconds) == 1


def test_an_action_that_is_never_answered_counts():
    counters = Counters(measured_from=0)
    table = Revealing(counters, [])
    table.offer(0)
    table.offer(0)
    table.give_up()
    assert (counters.errors, len(counters.reveal_seconds)) == ({"unanswered": 2}, 2)


def test_percentiles_are_by_nearest_rank():
    assert spread_of([number / 1000 for number in range(200, 0, -1)]) == Spread(200, 100, 198, 200)
    assert spread_of([]) is None


@pytest.mark.parametrize(
    ("share", "late_ms", "latency_ms", "limit"),
    [(0.2, 1, 2, False), (0.9, 1, 2, True), (0.2, 20, 25, True), (0.2, 20, 500, False)],
)
def test_the_generator_is_the_limit_when_it_is_busy_or_late(share, late_ms, latency_ms, limit):
    lateness, latency = (Spread(100, 1, p99, p99) for p99 in (late_ms, latency_ms))
    assert generator_of(share, lateness, latency).was_the_limit is limit
