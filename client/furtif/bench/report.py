"""A run's figures, for a person to read."""

from furtif.bench.figures import Figures, Spread


def shown(value: float | None, form: str) -> str:
    return "unknown" if value is None else form.format(value)


def report(figures: Figures) -> str:
    load, generator = figures.load, figures.generator
    errors = ", ".join(f"{name} {count:,}" for name, count in figures.errors.items())
    busy = "" if figures.cpu_share is None else f" ({figures.cpu_share:.0%} of a core)"
    rows = {
        "load": f"{load.tables:,} tables, {load.connections:,} connections, {load.seconds:g} s",
        "actions a second": f"{load.rate:,g} offered, {figures.achieved_rate:,g} achieved",
        "games finished": f"{figures.games:,}",
        "last commit to reveal": _spread(figures.reveal),
        "any action to all seats": _spread(figures.any_action),
        "server CPU an action": shown(figures.cpu_us_an_action, "{:,.0f} µs") + busy,
        "memory a connection": shown(figures.kib_a_connection, "{:,.1f} KiB"),
        "sent an action": shown(figures.bytes_an_action, "{:,.0f} bytes")
        + (f" in {figures.frames_an_action:.2f} frames" if figures.frames_an_action else ""),
        **({"sent to spectators": f"{figures.spectator_frames:,} frames"} if load.spectators else {}),
        "errors": errors or "none",
        "generator": f"{generator.cpu_share:.0%} of a core; late by {_spread(generator.lateness)}",
    }
    lines = [f"{name:25}{value}" for name, value in rows.items()]
    if generator.was_the_limit:
        lines.append("The load generator was the limit, so the server may be faster than this says.")
    elif not figures.kept_up:
        lines.append("The server did not keep up with the offered rate.")
    if figures.server_log:
        lines += ["The server logged:", *figures.server_log]
    return "\n".join(lines)


def _spread(spread: Spread | None) -> str:
    if spread is None:
        return "none measured"
    return f"p50 {spread.p50_ms:,.1f} ms, p99 {spread.p99_ms:,.1f} ms, worst {spread.max_ms:,.1f} ms"
