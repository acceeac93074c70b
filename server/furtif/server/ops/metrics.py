"""Prometheus metrics, on a port of their own."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.services import Services

_COUNTERS = {
    "games_started": "Games dealt.",
    "games_finished": "Games played to their end.",
    "rooms_broken": "Rooms stopped by a damaged journal or a bug.",
    "thoughts": "Decisions that a house bot thought out in a worker.",
    "thoughts_skipped": "Decisions that got a quick move, for lack of time.",
    "connections_dropped": "Connections closed for a limit.",
    "actions_relayed": "Actions that this node passed on to the one that holds their room.",
}
_LABELLED = {
    "actions": ("actions_by_", "by", "Durable actions."),
    "refusals": ("refused_", "code", "Requests refused before they reached a room."),
}
_COMMIT_SECONDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)


class _Readings(Collector):
    """Runs on the exporter's thread, so it reads only what one step of Python reads whole."""

    def __init__(self, services: Services, rooms: LoadedRooms) -> None:
        self._services, self._rooms = services, rooms

    def collect(self) -> Iterator[Metric]:
        services = self._services
        counts = dict(services.counts)
        yield GaugeMetricFamily(
            "furtif_connections", "Connections that have said hello.", counts.get("connections", 0)
        )
        yield GaugeMetricFamily("furtif_rooms", "Rooms in memory.", len(self._rooms.loaded))
        yield GaugeMetricFamily(
            "furtif_commit_backlog", "Requests that wait for a commit.", services.commits.backlog
        )
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"furtif_{name}", meaning, counts.get(name, 0))
        for name, (prefix, label, meaning) in _LABELLED.items():
            family = CounterMetricFamily(f"furtif_{name}", meaning, labels=[label])
            for key, count in counts.items():
                if key.startswith(prefix):
                    family.add_metric([key.removeprefix(prefix)], count)
            yield family


@asynccontextmanager
async def exported(services: Services, rooms: LoadedRooms, host: str, port: int) -> AsyncIterator[int]:
    """Gives the port. Raises `OSError` if it cannot be had."""
    registry = CollectorRegistry()
    registry.register(_Readings(services, rooms))
    ProcessCollector(registry=registry)
    commits = Histogram("furtif_commit_seconds", "Time a commit.", registry=registry, buckets=_COMMIT_SECONDS)
    failures = Counter("furtif_commit_failures", "Commits that the store refused.", registry=registry)

    def committed(seconds: float, durable: bool) -> None:
        commits.observe(seconds)
        failures.inc(not durable)

    services.commits.on_commit = committed
    server, _ = start_http_server(port, host, registry)
    try:
        yield server.server_port
    finally:
        await asyncio.to_thread(server.shutdown)
        server.server_close()
