"""A tournament's rulings, and its page and spreadsheet."""

import csv
import io
from random import Random

import pytest
from playwright.async_api import async_playwright, expect

from furtif.bots.faults import Fault
from furtif.bots.tournament import exports, page, replays
from furtif.bots.tournament.batches import Batch, Duel, DuelWorker, Job, batches, is_finished
from furtif.bots.tournament.plan import Entry, Plan
from furtif.bots.tournament.results import Results
from furtif.cli.game_flags import read_setup
from furtif.cli.verifying import verified
from tests.web.visitor import AXE, find_chromium, launch

NAMES = ["=cmd|x", "<b>", "[red]", "Zoé", "007", "a;=1+1", "jan2", "W" * 32]
HANG = Fault("hung", "<i>.py", "no answer", "</pre><script>alert(1)</script>")


def plan_of(names, games):
    entries = [Entry("easy" if index else "normal", name, name, "") for index, name in enumerate(names)]
    return Plan(read_setup(None, {}, None), entries, games, 0, 10)


def duel(number, winner, fault=None):
    return Duel(number, winner, fault, [1, 1], [0, 0], b"")


@pytest.fixture(scope="module")
def results():
    """Real games, but that the last entrant hangs."""
    results, play = Results(plan_of(NAMES, 6)), DuelWorker()
    for batch in batches(len(NAMES), 6):
        series, hangs = results.plan.series(batch.pair), len(NAMES) - 1 in batch.pair
        if not results.has_one_out(batch.pair):
            results.add(batch, [duel(n, 0, HANG) if hangs else play(Job(series, n)) for n in batch.numbers])
    return results


def test_an_entrant_that_hangs_now_and_then_is_out_at_the_tenth_time_and_loses_what_it_had_won():
    batch, results = Batch((0, 1), range(100)), Results(plan_of("ab", 100))
    duels = [duel(number, 0, HANG) if number % 3 else duel(number, 1) for number in range(15)]
    assert (is_finished(batch, duels[:-1]), is_finished(batch, duels)) == (False, True)
    assert (results.add(batch, duels[:-1]), results.standings()[1].wins) == ([], 5)
    assert results.add(batch, duels[-1:]) == [1]
    assert [(line.wins, line.record.why_out) for line in results.standings()] == [
        (100, None),
        (0, "it hung in 10 games"),
    ]


def test_a_pair_whose_games_never_end_is_given_up():
    batch, results = Batch((0, 1), range(100)), Results(plan_of("ab", 100))
    duels = [duel(0, 1), duel(1, None), duel(2, None), duel(3, None)]
    assert (is_finished(batch, duels[:-1]), is_finished(batch, duels)) == (False, True)
    results.add(batch, duels)
    assert ([line.wins for line in results.standings()], results.unfinished) == ([1, 0], 99)


def test_intervals_hold_the_true_rate_though_a_deal_suits_an_entrant_against_all_others():
    rng, plan, held = Random(1), plan_of("abcdef", 40), 0
    for _ in range(200):
        results, chance = Results(plan), rng.uniform(0.2, 0.8)
        winners = [int(rng.random() > chance) for _ in range(20)]
        for other in range(1, 6):
            results.add(Batch((0, other), range(40)), [duel(n, winners[n // 2]) for n in range(40)])
        rate = next(line.rate for line in results.standings() if line.name == "a")
        held += rate.low <= chance <= rate.high
    assert held >= 182  # counting its 200 games as independent would hold it about half the time


@pytest.mark.parametrize(("point", "separator"), [(".", ","), (",", ";")])
def test_names_stay_text_in_a_spreadsheet(results, point, separator):
    text = exports.as_csv(results, point)
    assert text.startswith("\ufeffrank")
    rows = list(csv.DictReader(io.StringIO(text[1:]), delimiter=separator))
    names = {"'=cmd|x", "<b>", "[red]", "Zoé", "'007", "a;'=1+1", "'jan2", "W" * 32}
    assert {row["name"] for row in rows} == names
    for row, line in zip(rows, results.standings(), strict=True):
        assert row["win rate"] == f"{line.wins / 42:.4f}".replace(".", point)
        assert sum(int(row[title] or 0) for title in row if title.startswith("wins against")) == line.wins
    assert "it hung in 3 games in a row" in rows[-1]["problems"]
    for expected in ",;":  # even in a spreadsheet that splits at the other one
        assert [
            cell
            for row in csv.reader(io.StringIO(text), delimiter=expected)
            for cell in row
            if cell[:1] == "="
        ] == []


def test_replays_are_shared_out_within_their_limit(results, monkeypatch):
    every = replays.downloads(results)
    monkeypatch.setattr(replays, "MOST_BYTES", sum(len(each[0].address) for each in every.values()))
    assert max(map(len, every.values())) == 3
    assert replays.downloads(results) == {outcome: each[:1] for outcome, each in every.items()}


@pytest.mark.skipif(not (find_chromium() and AXE.exists()), reason="it needs Chromium, and axe-core from npm")
async def test_the_page_stands_alone_on_a_phone_and_a_projector(results, tmp_path):
    path, standings = tmp_path / "results.html", results.standings()
    path.write_text(page.as_html(results), "utf-8")
    async with async_playwright() as playwright, await launch(playwright, find_chromium()) as browser:
        tab, heard = await browser.new_page(viewport={"width": 360, "height": 640}), []
        tab.on("request", lambda request: heard.append(request.url))
        tab.on("console", lambda message: heard.append(message.text))
        await tab.goto(path.as_uri())
        assert heard == [path.as_uri()]
        await expect(tab.locator("ol bdi")).to_have_text([line.name for line in standings])
        assert await tab.evaluate("document.documentElement.scrollWidth") == 360
        plot, dot = [await tab.locator(each).first.bounding_box() for each in ("svg line", "svg circle")]
        width = await tab.locator("svg").first.evaluate("svg => svg.clientWidth")
        assert (dot["x"] + dot["width"] / 2 - plot["x"]) / width == pytest.approx(
            standings[0].rate.share, abs=0.01
        )

        await tab.get_by_text("Out: see why").click()
        await expect(tab.get_by_text("Lost 3 games at <i>.py: no answer")).to_be_in_viewport()
        await expect(tab.locator("pre")).to_have_text(HANG.traceback)

        card = tab.locator("article", has=tab.locator("h3", has_text="Zoé"))
        await card.get_by_text("Download its losses").click()
        async with tab.expect_download() as download:
            await card.locator("li", has_text="to =cmd|x").get_by_role("link").first.click()
        replay = verified(str(await (await download.value).path()))
        assert {seat.name for seat in replay.seats} == {"Zoé", "=cmd|x"}
        assert [replay.seats[seat].name for seat in replay.result.winners] == ["=cmd|x"]

        await tab.set_viewport_size({"width": 1920, "height": 1080})
        await tab.emulate_media(color_scheme="dark")
        await tab.evaluate("scrollTo(0, 0)")
        for part in ("ol", "table"):
            await expect(tab.locator(part)).to_be_in_viewport(ratio=1)
        await tab.evaluate(AXE.read_text("utf-8"))
        assert (await tab.evaluate("axe.run({preload: false})"))["violations"] == []
