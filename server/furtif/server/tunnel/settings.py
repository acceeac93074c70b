"""What a tunnel is told, and what it tells."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Via = Literal["cloudflared", "ssh"]

Cause = Literal["no_program", "no_network", "refused", "busy", "wrong_key", "failed", "died"]
"""Why there is no tunnel. `failed` is for one that did not open, for a reason that we do not know."""


@dataclass(frozen=True)
class Report:
    """Something that the host should know. `moved` is for every link after the first."""

    what: Literal["opening", "opened", "moved", "checked", "no_page", "no_websocket"] | Cause
    program: str
    service: str = ""
    """Who carries the traffic."""
    link: str = ""
    detail: str = ""
    """What the program or the check said. It is safe to print: see `carrier.quoted`."""


@dataclass(frozen=True)
class Timings:
    """In seconds. docs/sharing.md states them."""

    open_within: float = 60
    name_spreads: float = 12
    """A name of Cloudflare's that is looked up any sooner can be cached as missing for half an hour."""
    poll: float = 1
    reconnects_within: float = 30
    """How long cloudflared may try to get its tunnel back, under the same name."""
    answer_within: float = 10
    check_again: float = 5
    check_every: float = 60
    first_retry: float = 1
    first_retry_if_refused: float = 60
    steady_after: float = 60
    """A tunnel that dies sooner is retried more and more slowly, as one that never opened is."""


@dataclass(frozen=True)
class TunnelSettings:
    folder: Path
    """For the files that the program is given."""
    report: Callable[[Report], None]
    via: Via | None = None
    """None takes the first that is on the PATH."""
    timings: Timings = Timings()
