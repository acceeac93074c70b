"""A reader can follow one card through the files that docs/architecture.md names, and no others."""

import re
import sys
import threading
from pathlib import Path

import pytest

from tests.support.site import Site

ROOT = Path(__file__).parents[1]
SERVER = ROOT / "server/furtif/server"


class Trace:
    """The files whose functions run while it is on, in any thread."""

    def __init__(self):
        self.is_on = False
        self.files = set()

    def __call__(self, frame, event, _):
        if self.is_on and event == "call":
            self.files.add(frame.f_code.co_filename)

    def under(self, folder):
        paths = map(Path, self.files)
        return {path.relative_to(folder).as_posix() for path in paths if path.is_relative_to(folder)}


@pytest.fixture
def trace():
    """In Python 3.11 a running thread cannot be given a profiler, so the server must start after this."""
    trace, before = Trace(), (sys.getprofile(), threading.getprofile())
    sys.setprofile(trace)
    threading.setprofile(trace)
    yield trace
    sys.setprofile(before[0])
    threading.setprofile(before[1])


@pytest.fixture
async def site(trace, tmp_path):
    site = Site(tmp_path)
    await site.start()
    yield site
    await site.close()


def files_on_the_page():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    section = page.partition("\n## The path of one card\n")[2].partition("\n## ")[0]
    rows = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    return set(re.findall(r"`([\w/]+\.py)`", rows))


async def test_a_card_runs_the_files_that_the_page_names_and_no_others(site, trace):
    """The first card is only committed. The second one reveals both."""
    ana, bob = await site.table()
    prompts = [(await peer.state())["prompt"] for peer in (ana, bob)]
    since = len(ana.inbox)

    trace.is_on = True
    for peer, prompt in zip((ana, bob), prompts, strict=True):
        await peer.ok("act", prompt=prompt["id"], action=prompt["legal"][0])
    await ana.sees("state", since, lambda state: any(each["type"] == "moved" for each in state["events"]))
    trace.is_on = False

    assert trace.under(SERVER) == files_on_the_page()
