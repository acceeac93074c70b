"""The URLs that `psql` takes, against a real PostgreSQL with TLS."""

import os
import socket
from urllib.parse import urlsplit

import pytest

from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import opened
from furtif.server.store.postgres.url import DatabaseUrl
from scripts.topology import Topology
from tests.support.certificates import certify
from tests.support.cluster import run_for_a_while, run_sql
from tests.support.programs import free_port

ACCESS = """
hostssl all certified 127.0.0.1/32 cert
host all furtif 127.0.0.1/32 scram-sha-256
"""


async def start_with_tls(stack):
    postgres = await Topology(stack).postgres()
    await run_sql(postgres.url, "CREATE ROLE certified SUPERUSER LOGIN")
    await postgres.stop()
    home = postgres.log.parent
    server, client = (certify(home / name, name, postgres.user) for name in ("localhost", "certified"))
    (home / "data/pg_hba.conf").write_text(ACCESS)
    files = [f"--ssl_cert_file={server}", f"--ssl_key_file={server}", f"--ssl_ca_file={client}"]
    postgres.command = [*postgres.command, "--ssl=on", "--ssl_max_protocol_version=TLSv1.2", *files]
    await postgres.start()
    return {"password": urlsplit(postgres.url).password, "port": postgres.port, "ca": server, "cert": client}


@pytest.fixture(scope="module")
def secured():
    yield from run_for_a_while(start_with_tls)


@pytest.fixture
def fill(secured, monkeypatch, tmp_path):
    """Makes a URL of what follows its scheme. Words in front of that, as NAME=VALUE, are the environment."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    services = "[good]\nhost=localhost\nport={port}\nconnect_timeout=9\n[bound]\nchannel_binding=require\n"
    (tmp_path / ".pg_service.conf").write_text(services.format(**secured))
    me = f"furtif:{secured['password']}"
    values = secured | {"me": me, "db": f"{me}@localhost:{secured['port']}/postgres", "free": free_port()}

    def fill(text, **more):
        *variables, rest = text.format(**values, **more).split()
        for variable in variables:
            monkeypatch.setenv(*variable.split("="))
        return f"postgresql://{rest}"

    return fill


async def is_encrypted(url):
    async with opened(url) as database:
        return (await database.fetch("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))[0][0]


@pytest.mark.parametrize(
    "url",
    [
        "{db}?channel_binding=prefer&gssencmode=disable&sslsni=1",
        "{db}?connect_timeout=10&keepalives=1&keepalives_idle=30&fallback_application_name=x",
        "{db}?connect_timeout=0&sslmode=&options=-c%20statement_timeout%3D9s&lock_timeout=9s",
        "{db}?sslmode=verify-full&sslrootcert={ca}",
        "SSL_CERT_FILE={ca} {db}?sslrootcert=system",
        "SSL_CERT_FILE={ca} PGSSLROOTCERT=system {db}?sslmode=verify-full",
        "SSL_CERT_FILE={ca} certified@localhost:{port}/postgres?sslrootcert=system&sslcert={cert}",
        "PGSSLMODE=disable {db}?ssl=true",
        "{me}@127.0.0.1:{free},localhost:{port}/postgres",
        "{me}@[::1]:{free},localhost:{port}/postgres?target_session_attrs=primary",
        "/postgres?host=127.0.0.1,localhost&port={free},{port}&user=furtif&password={password}",
        "{me}@/postgres?hostaddr=127.0.0.1&port={port}",
        "{me}@/postgres?host=localhost:{port}",
        "{me}@/postgres?service=good",
        "PGPORT={port} {me}@localhost/postgres",
    ],
)
async def test_it_connects_with_tls(fill, url):
    assert await is_encrypted(fill(url))


async def test_tls_can_be_switched_off(fill):
    assert not await is_encrypted(fill("{db}?sslmode=disable"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("{db}?sslmode=require&channel_binding=require", "asks for channel_binding"),
        ("PGCHANNELBINDING=require {db}", "asks for channel_binding"),
        ("{db}?service=bound", "asks for channel_binding"),
        ("{db}?gssencmode=require", "asks for gssencmode"),
        ("{db}?require_auth=scram-sha-256", "asks for require_auth"),
        ("{db}?sslrootcert=system", r"not trusted \(self.signed certificate\)"),
        ("{db}?sslmode=verify-ca&sslrootcert={cert}", "not trusted"),
        ("{db}?sslmode=require&sslrootcert={cert}", "not trusted"),
        ("SSL_CERT_FILE={ca} {me}@127.0.0.1:{port}/postgres?sslrootcert=system", "not trusted.*mismatch"),
        ("{db}?sslrootcert=system&sslmode=require", "only with sslmode=verify-full"),
        ("{db}?sslmode=verify-full", "names no authority"),
        ("{db}?sslmode=verify-full&sslrootcert={ca}.old", "file for sslrootcert that is missing"),
        ("{db}?sslmode=require&ssl_min_protocol_version=TLSv1.3", "TLS with .* protocol version"),
        ("{db}?sslrootcert=system&ssl_min_protocol_version=TLSv1.3", "TLS with .* protocol version"),
        ("certified@localhost:{port}/postgres?sslmode=require", "requires a valid client certificate"),
        ("certified@localhost:{port}/postgres?sslmode=disable", "no pg_hba.conf entry.*no encryption"),
        ("furtif:hunter2@127.0.0.1:{free},localhost:{port}/postgres", "connection refused; .* the password"),
        ("{me}@localhost,localhost/postgres?port={port}&default_transaction_read_only=on", "is read-only"),
        ("{db}?connect_timeout=soon", "makes no sense"),
        ("{db}?port=1,2", "valid host and port"),
        ("{db}?service=none", "names a service"),
        ("{db}?hostaddr=127.0.0.1", "a host and a hostaddr"),
        ("{db}?colour=red", 'unrecognized configuration parameter "colour"'),
    ],
)
async def test_its_true_cause_is_named_with_no_password(fill, secured, url, cause):
    with pytest.raises(StoreError, match=cause) as failure:
        await is_encrypted(fill(url))
    assert secured["password"] not in str(failure.value) and "hunter2" not in str(failure.value)


@pytest.mark.parametrize("setting", ["sslmode=require", "sslrootcert=system", "ssl=true", "requiressl=1"])
async def test_a_server_with_no_tls_is_not_used_if_tls_is_required(database_url, setting):
    with pytest.raises(StoreError, match="does not offer TLS"):
        await is_encrypted(f"{database_url}?{setting}")


async def test_a_silent_host_is_passed_over_and_not_waited_for_again(fill):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = "{me}@127.0.0.1:{silent},localhost:{port}/postgres?connect_timeout=2"
        assert await is_encrypted(fill(url, silent=silent.getsockname()[1]))
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_sockets_folder_keeps_its_case():
    assert DatabaseUrl.parse("postgresql://%2FRun%2Fdb:5433/furtif").hosts == [("/Run/db", 5433)]
