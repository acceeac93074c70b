import logging
import os
import signal
from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.terminal.driver", "tests.web.visitor")

from tests.support.cluster import run_for_a_while, run_sql, start_backing  # noqa: E402
from tests.support.site import Site  # noqa: E402
from tests.web.shared_browser import SharedBrowser  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    for name in ("FURTIF_SHARE", "FURTIF_SHARE_VIA"):  # no test may open a real tunnel
        os.environ.pop(name, None)
    # A shell's background job ignores Ctrl-C, and so would each program that a test sends it to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "logs_errors: the server is expected to log an error")
    config.addinivalue_line("markers", "single_server(why): it is not also run on a cluster")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def no_swallowed_errors(request, caplog):
    """Servers and listeners log a bug and go on, which must not pass for success."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors


@pytest.fixture(autouse=True)
def seeded_entropy(monkeypatch):
    """The SDK's entropy goes into each deal, so a seeded server alone would not deal the same cards."""
    rng = Random(1)
    seeded = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr("furtif.client.fairness.secrets", seeded)


@pytest.fixture(autouse=True)
def own_data_folder(monkeypatch, tmp_path_factory):
    """Bots keep their games in the data folder, which must not be that of whoever runs the tests."""
    monkeypatch.setenv("FURTIF_DATA", str(tmp_path_factory.getbasetemp() / "furtif-data"))


@pytest.fixture(scope="session")
def shared_browser():
    with closing(SharedBrowser()) as shared:
        yield shared


@pytest.fixture
def _function_scoped_runner(request, shared_browser, _function_scoped_runner):
    """Overrides the fixture in which pytest-asyncio runs a test and its fixtures.

    Its `loop_scope` would have to be set on every async fixture, and so for tests with no browser too.
    """
    if "visitors" in request.node.fixturenames:
        with shared_browser.runner() as runner:
            yield runner
    else:
        shared_browser.close()
        yield _function_scoped_runner


@pytest.fixture
async def site(tmp_path):
    site = Site(tmp_path / "server")
    await site.start()
    yield site
    await site.close()


@pytest.fixture
async def tunnels(site, tmp_path, monkeypatch):
    """Stand-ins for the tunnel services. The test's server is stopped before they go."""
    from tests.support.tunnels import stand_ins

    async with stand_ins(tmp_path / "tunnels", monkeypatch) as tunnels:
        yield tunnels
        await site.stop()


@pytest.fixture(scope="session")
def backing():
    """PostgreSQL and Mosquitto, as `scripts/cluster` starts them."""
    yield from run_for_a_while(start_backing)


@pytest.fixture
async def database_url(backing):
    await run_sql(backing.postgres.url, "DROP SCHEMA IF EXISTS furtif CASCADE")
    return backing.postgres.url
