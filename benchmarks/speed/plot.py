"""Latency against load, as an SVG whose colours can be read on a light page and on a dark one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from furtif.bench.figures import Figures

_WIDTH, _HEIGHT, _TOP, _BOTTOM = 880, 420, 70, 340
_LABEL_WIDTH = 42
_PANELS = (("p50", 60, 420), ("p99", 500, 860))
_INK, _GREEN = "#777f89", "#2f9e5b"
_STYLES = (("#d9622b", "none"), (_INK, "2 4"), ("#a062d6", "9 4"), ("#2b8fd1", "9 4 2 4"))
"""A colour and a dash for each line, so that colour is not needed to tell them apart."""


class Point(NamedTuple):
    rate: float
    p50_ms: float
    p99_ms: float
    kept_up: bool = True
    generator_was_the_limit: bool = False


@dataclass(frozen=True)
class _Axis:
    """Logarithmic."""

    least: float
    most: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = math.log(value / self.least) / math.log(self.most / self.least)
        return round(self.start + share * (self.end - self.start), 1)


def points_of(runs: Sequence[Figures]) -> list[Point]:
    return [
        Point(run.load.rate, run.reveal.p50_ms, run.reveal.p99_ms, run.kept_up, run.generator.was_the_limit)
        for run in runs
        if run.reveal
    ]


def drawn(curves: Mapping[str, Sequence[Point]], tables: int, target_ms: float) -> str:
    points = [point for curve in curves.values() for point in curve]
    rates = sorted({point.rate for point in points}) or [1]
    times = [target_ms, *(point.p50_ms for point in points), *(point.p99_ms for point in points)]
    powers = range(math.floor(math.log10(min(times))), math.floor(math.log10(max(times))) + 2)
    up = _Axis(10 ** powers[0], 10 ** powers[-1], _BOTTOM, _TOP)
    title = f"From the last commit to the reveal at every seat, at {tables:,} tables"
    parts = [f"<title>{title}</title>", _text(_WIDTH / 2, 24, title, size=16)]
    for name, left, right in _PANELS:
        across = _Axis(rates[0] / 1.15, rates[-1] * 1.15, left, right)
        parts += _frame(name, across, up, rates, [10**power for power in powers])
        if name == "p99":
            parts.append(_line([(left, up.at(target_ms)), (right, up.at(target_ms))], _GREEN, 1))
            parts.append(_text(right, _TOP - 14, f"target, {target_ms:g} ms", "end", _GREEN))
        for curve, (colour, dash) in zip(curves.values(), _STYLES, strict=False):
            places = [(across.at(each.rate), up.at(getattr(each, f"{name}_ms"))) for each in curve]
            parts.append(_line(places, colour, 2, dash))
            parts += [
                _mark(*place, colour, each.kept_up, each.generator_was_the_limit)
                for place, each in zip(places, curve, strict=True)
            ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        'role="img" font-family="sans-serif">'
    )
    return "\n".join([head, *parts, *_legend(list(curves)), "</svg>", ""])


def _frame(
    name: str, across: _Axis, up: _Axis, rates: Sequence[float], times: Sequence[float]
) -> Iterator[str]:
    centre = (across.start + across.end) / 2
    yield _text(centre, _TOP - 14, f"{name}, in milliseconds", size=14)
    yield _text(centre, _BOTTOM + 38, "actions offered a second")
    for time in times:
        yield _line([(across.start, up.at(time)), (across.end, up.at(time))], _INK, 0.3)
        yield _text(across.start - 6, up.at(time) + 4, f"{time:,g}", "end")
    for rate in rates:
        yield _line([(across.at(rate), _TOP), (across.at(rate), _BOTTOM)], _INK, 0.3)
        is_crowded = any(0 < across.at(other) - across.at(rate) < _LABEL_WIDTH for other in rates)
        if not is_crowded:
            yield _text(across.at(rate), _BOTTOM + 18, f"{rate:,g}")


def _legend(names: Sequence[str]) -> Iterator[str]:
    x, y = 30, _HEIGHT - 16
    for name, (colour, dash) in zip(names, _STYLES, strict=False):
        yield _line([(x, y), (x + 30, y)], colour, 2, dash)
        yield _text(x + 36, y + 4, name, "start", colour)
        x += 58 + 7 * len(name)
    for x, words, kept_up in ((540, "fell behind", False), (660, "the generator was the limit", True)):
        yield _mark(x, y, _INK, kept_up, kept_up)
        yield _text(x + 10, y + 4, words, "start")


def _mark(x: float, y: float, colour: str, kept_up: bool, generator_was_the_limit: bool) -> str:
    if generator_was_the_limit:
        return f'<circle cx="{x}" cy="{y}" r="5" fill="none" stroke="{colour}" stroke-width="1.5"/>'
    if not kept_up:
        return f'<path d="M{x} {y}m-5 -5l10 10m0 -10l-10 10" stroke="{colour}" stroke-width="2"/>'
    return f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>'


def _line(places: Sequence[tuple[float, float]], colour: str, width: float, dash: str = "none") -> str:
    points = " ".join(f"{x},{y}" for x, y in places)
    stroke = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dash}"'
    return f'<polyline points="{points}" fill="none" {stroke}/>'


def _text(x: float, y: float, words: str, anchor: str = "middle", colour: str = _INK, size: int = 13) -> str:
    style = f'text-anchor="{anchor}" fill="{colour}" font-size="{size}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'
