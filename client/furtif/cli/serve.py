"""The commands for whoever runs a server."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from furtif.cli.flags import Data, data_folder
from furtif.protocol.invitations import DEFAULT_PORT
from furtif.system.failure import Failure, needing_the_cluster_extra

app = typer.Typer()
admin = typer.Typer(help="List and close a running server's rooms, and ban players.", no_args_is_help=True)
app.add_typer(admin, name="admin")


def _flag(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(f"--{name}", envvar=f"FURTIF_{name.upper().replace('-', '_')}", help=help, **settings)


@app.command()
def serve(
    host: Annotated[str | None, _flag("host", "The address to listen on; 127.0.0.1 by default.")] = None,
    port: Annotated[int, _flag("port", "0 takes any free port.", min=0, max=65535)] = DEFAULT_PORT,
    lan: Annotated[bool, _flag("lan", "Let your network in, and announce the server on it.")] = False,
    data: Data = None,
    packs: Annotated[
        Path | None, _flag("packs", "Offer the adventures in this folder.", metavar="DIR")
    ] = None,
    public_url: Annotated[
        str | None, _flag("public-url", "Where players reach it, through a proxy or a tunnel.", metavar="URL")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _flag("trusted-proxy", "A proxy that may name its clients. Repeatable.", metavar="NETWORK"),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        _flag("allow-origin", "Another site whose pages may connect. Repeatable.", metavar="URL"),
    ] = None,
    password: Annotated[str | None, _flag("password", "Asked once of each device.")] = None,
    keep_days: Annotated[
        float | None, _flag("keep-days", "Delete replays and idle rooms after this long.", metavar="DAYS")
    ] = None,
    metrics: Annotated[
        str | None, _flag("metrics", "Serve Prometheus metrics there.", metavar="[HOST:]PORT")
    ] = None,
    mqtt: Annotated[
        str | None, _flag("mqtt", "Publish the public rooms to this MQTT broker.", metavar="URL")
    ] = None,
    database: Annotated[
        str | None,
        _flag("database", "Be a node of the cluster on this PostgreSQL. Needs --mqtt.", metavar="URL"),
    ] = None,
    log_level: Annotated[Literal["info", "warning", "error"], _flag("log-level", "")] = "warning",
    log_format: Annotated[Literal["text", "json"], _flag("log-format", "")] = "text",
    no_rate_limits: Annotated[
        bool, _flag("no-rate-limits", "Lift rates and counts, for load tests and bot farms.")
    ] = False,
) -> None:
    """Run a server."""
    from furtif.cli import serving, serving_flags
    from furtif.server.app import Settings
    from furtif.server.limits import NO_RATE_LIMITS, Limits
    from furtif.server.ops import logs

    if database and not mqtt:
        raise Failure("--database needs --mqtt, the broker through which nodes talk")
    logs.configure(log_level, log_format)
    settings = Settings(
        host or ("0.0.0.0" if lan else "127.0.0.1"),
        port,
        NO_RATE_LIMITS if no_rate_limits else Limits(),
        proxy=serving_flags.proxy_settings(public_url, trusted_proxy or [], allow_origin or []),
        password=serving_flags.password(password),
        keep_days=serving_flags.keep_days(keep_days),
    )
    extras = serving.Extras(
        data_folder(data), packs, serving_flags.metrics(metrics), serving_flags.mqtt(mqtt), database
    )
    serving.serve(settings, extras)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The copy to make.")], data: Data = None) -> None:
    """Copy a server's database, even while it runs."""
    from furtif.server.store.interface import StoreError
    from furtif.server.store.sqlite.file import DATABASE, back_up

    try:
        back_up(data_folder(data), file.expanduser())
    except StoreError as error:
        raise Failure(error) from None
    print(f"Backed up to {file}. To restore it, copy it into an empty data folder as {DATABASE}.")


@app.command()
def move(
    database: Annotated[str, _flag("database", "An empty PostgreSQL database.", metavar="URL")],
    data: Data = None,
) -> None:
    """Copy a stopped server's players, games and replays into PostgreSQL, for a cluster."""
    import asyncio

    from furtif.server.store.interface import StoreError

    with needing_the_cluster_extra():
        from furtif.server.cluster import import_sqlite

    try:
        counts = asyncio.run(import_sqlite.move(data_folder(data), database))
    except StoreError as error:
        raise Failure(error) from None
    moved = ", ".join(f"{table}: {counts[table]:,}" for table in ("players", "rooms", "replays"))
    print(f"Moved ({moved}). The data folder still has its copy; serve with --database from now on.")


Who = Annotated[str, typer.Argument(metavar="PLAYER", help="An id, or a name that only one player has.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@admin.command()
def rooms(data: Data = None, as_json: AsJson = False) -> None:
    """List the rooms in use, and the games that wait for their players."""
    from furtif.cli import admin as operating

    operating.show(operating.ask(data_folder(data), "rooms"), as_json)


@admin.command()
def close(room: Annotated[str, typer.Argument(help="Its code.")], data: Data = None) -> None:
    """Send a room's members away, and delete it with its game."""
    from furtif.cli import admin as operating

    operating.ask(data_folder(data), "close", room)
    print("The room is closed.")


@admin.command()
def players(
    named: Annotated[str, typer.Argument(help="A part of a name.")] = "",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """List players, newest first."""
    from furtif.cli import admin as operating

    operating.show(operating.ask(data_folder(data), "players", named), as_json)


@admin.command()
def ban(
    who: Who,
    address: Annotated[
        bool, typer.Option("--address", help="Also refuse all who come from where they are now.")
    ] = False,
    data: Data = None,
) -> None:
    """Take a player out of their rooms, and keep them out of the server."""
    from furtif.cli import admin as operating

    (row,) = operating.ask(data_folder(data), "ban", who, address)
    print(f"{row['name']} ({row['player']}) is banned.")
    if address:
        print(
            f"So is {', '.join(row['addresses'])}."
            if row["addresses"]
            else "No address is: they are not connected."
        )


@admin.command()
def unban(who: Who, data: Data = None) -> None:
    """Let a player, and the addresses banned with them, back in."""
    from furtif.cli import admin as operating

    (row,) = operating.ask(data_folder(data), "unban", who)
    print(f"{row['name']} ({row['player']}) may come back.")


@admin.command()
def code(who: Who, data: Data = None) -> None:
    """Make the code that gives a player their games back, at a new address or on a new device."""
    from furtif.cli import admin as operating

    (row,) = operating.ask(data_folder(data), "code", who)
    print(f"{row['code']} works once, for {row['seconds'] // 60} minutes. Give it to {row['name']} alone.")
