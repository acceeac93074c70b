"""`furtif serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from furtif.cli.flags import Data, data_folder
from furtif.cli.flags import server_flag as _flag
from furtif.protocol.invitations import DEFAULT_PORT
from furtif.system.failure import Failure


def serve(
    host: Annotated[str | None, _flag("host", "The address to listen on; 127.0.0.1 by default.")] = None,
    port: Annotated[int, _flag("port", "0 takes any free port.", min=0, max=65535)] = DEFAULT_PORT,
    lan: Annotated[bool, _flag("lan", "Let your network in, and announce the server on it.")] = False,
    share: Annotated[
        bool, _flag("share", "Open a tunnel, and print an https link for friends anywhere.")
    ] = False,
    share_via: Annotated[
        Literal["cloudflared", "ssh"] | None,
        _flag("share-via", "Share with this program; by default, the first that is installed."),
    ] = None,
    data: Data = None,
    packs: Annotated[
        Path | None, _flag("packs", "Offer the adventures in this folder.", metavar="DIR")
    ] = None,
    no_brought_packs: Annotated[
        bool, _flag("no-brought-packs", "Open no room for an adventure that a player has written.")
    ] = False,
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
    node_name: Annotated[
        str | None,
        _flag(
            "node-name",
            "This node as the proxy lists it, so that its tables come to it.",
            metavar="HOST:PORT",
        ),
    ] = None,
    log_level: Annotated[Literal["info", "warning", "error"], _flag("log-level", "")] = "warning",
    log_format: Annotated[Literal["text", "json"], _flag("log-format", "")] = "text",
    no_rate_limits: Annotated[
        bool, _flag("no-rate-limits", "Lift rates and counts, for load tests and bot farms.")
    ] = False,
) -> None:
    """Run a server."""
    from furtif.cli import serving, serving_flags, sharing
    from furtif.cli.pack_files import load_folder
    from furtif.games import games
    from furtif.server.app import Operations, Settings
    from furtif.server.limits import NO_RATE_LIMITS, Limits
    from furtif.server.ops import logs
    from furtif.server.tunnel.settings import TunnelSettings
    from furtif.web import site

    if database and not mqtt:
        raise Failure("--database needs --mqtt, the broker through which nodes talk")
    if is_shared := share or share_via is not None:
        serving_flags.check_sharing(public_url, database)
    logs.configure(log_level, log_format)
    folder = data_folder(data)
    settings = Settings(
        host or ("0.0.0.0" if lan else "127.0.0.1"),
        port,
        NO_RATE_LIMITS if no_rate_limits else Limits(),
        proxy=serving_flags.proxy_settings(public_url, trusted_proxy or [], allow_origin or []),
        password=serving_flags.password(password),
        keep_days=serving_flags.keep_days(keep_days),
        node_name=serving_flags.node_name(node_name),
        games=games(load_folder(packs) if packs else {}),
        site=site(),
        brought_packs=not no_brought_packs,
        tunnel=TunnelSettings(folder / "tunnel", sharing.tell, share_via) if is_shared else None,
    )
    broker = serving_flags.mqtt(mqtt)
    announce = partial(serving.announce, "PostgreSQL" if database else str(folder), broker)
    serving.serve(settings, Operations(folder, serving_flags.metrics(metrics), broker, announce), database)
