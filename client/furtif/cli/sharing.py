"""What `furtif serve --share` says of its tunnel."""

import logging
from contextlib import suppress

from furtif.server.tunnel.settings import Report

log = logging.getLogger(__name__)

_GOES_ON = "The server goes on serving locally, and keeps trying."
_WARNINGS = {
    "no_program": "No link to share: found no {program} on the PATH. Install {program}. " + _GOES_ON,
    "no_network": "No link to share: cannot reach {service}{detail}. "
    "Check this machine's internet connection, or {other}. " + _GOES_ON,
    "refused": "No link to share: {service} refused the tunnel{detail}. Wait, or {other}. " + _GOES_ON,
    "busy": "No link to share: {service} has had too many requests from here{detail}. "
    "Wait a few minutes, or {other}. " + _GOES_ON,
    "wrong_key": "No link to share: what answers as {service} does not have its known key, "
    "and may be an impostor. Try another network, or {other}. " + _GOES_ON,
    "failed": "No link to share: {program} opened no tunnel{detail}. Update it, or {other}. " + _GOES_ON,
    "died": "The tunnel has closed, and its link with it. The server goes on serving locally, "
    "and opens another: send your friends the link that follows.",
    "no_page": "The link does not open from this machine{detail}. It may work for others: "
    "try it on a phone, or {other}.",
    "no_websocket": "The link opens, but its websocket does not{detail}, so friends may be unable to play. "
    "If so, {other}.",
}
_OTHER_WAY = {
    "cloudflared": "start again with --share-via ssh",
    "ssh": "install cloudflared and start again with --share-via cloudflared",
}


def tell(report: Report) -> None:
    if warning := _WARNINGS.get(report.what):
        detail, other = report.detail and f" ({report.detail})", _OTHER_WAY.get(report.program)
        log.warning(
            warning.format(program=report.program, service=report.service, detail=detail, other=other)
        )
        return
    with suppress(OSError):  # a closed output must not close the tunnel
        _print(report)


def print_qr_code(link: str) -> None:
    import segno

    segno.make_qr(link).terminal(compact=True, border=2)


def _print(report: Report) -> None:
    if report.what == "opening":
        print(
            f"\nOpening a tunnel with {report.program}; its link follows. "
            f"{report.service} carries its traffic, and could read it."
        )
    elif report.what == "checked":
        print("The link works: its page and its websocket both answered.")
    else:
        heading = "The link has changed. Send the new one" if report.what == "moved" else "Share this link"
        print(f"\n{heading}: {report.link}")
        print(f"Friends anywhere open it in a browser, scan the code, or run: furtif play {report.link}")
        print("To go on with a saved game, open it on this machine: it offers the link to send.")
        print_qr_code(report.link)
