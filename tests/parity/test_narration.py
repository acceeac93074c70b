"""The terminal and the browser tell each event in the words of narration.json.

A case has events, and for each reader's seat and language the lines of the log, and the page of story if any.
"""

import re
from typing import get_args

import pytest

from furtif.client import State
from furtif.protocol.rest import RestEvent
from furtif.protocol.royaumes import RoyaumesEvent
from furtif.terminal.games.rest.story import Story
from furtif.terminal.games.royaumes import story
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import SeatNames, Words
from furtif.texts import LANGUAGES
from tests.parity.cases import changed, read

MESSAGES, NARRATION = read("messages"), read("narration")
TELLINGS = {
    f"{case['game']}, {case['name']}, seat {told['seat']}": (case, told)
    for case in NARRATION["cases"]
    for told in case["told"]
}


def scene(case, seat):
    changes = {"seat": seat, "events": case["events"]}
    if "fragments" in case:
        changes["view.fragments"] = case["fragments"]
    if (last := case["events"][-1])["type"] == "ended":
        changes["result"] = {"winners": [0, 1] if last["won"] else []}
    return {"names": NARRATION["names"], "state": changed(MESSAGES[case["game"]]["state"], changes)}


def expected(told, language):
    return {"log": told[language], "page": told.get("page", {}).get(language, [])}


def in_the_terminal(words, scene):
    state = State.model_validate(scene["state"])
    if state.view.game == "rest":
        log, page = Story(words, SeatNames(words, scene["names"], state.seat), state.events).lines(), []
    else:
        reading = ViewText(words, state.view)
        log = filter(None, (story.told(reading, event) for event in state.events))
        page = story.page(reading, state.events)
        if page == story.opening(reading):  # the board puts the title on the page's frame
            page = [words.pick(state.view.story.title), *page]
    return {"log": [line.plain for line in log], "page": [paragraph.plain for paragraph in page]}


def without_layout(told):
    """Each client draws its own dividers, and breaks lines in its own places."""
    return {part: " ".join(re.sub("[═─·]", "", " ".join(lines)).split()) for part, lines in told.items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_terminal_tells_each_case(language):
    words = Words(language)
    for name, (case, told) in TELLINGS.items():
        assert in_the_terminal(words, scene(case, told["seat"])) == expected(told, language), name


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_browser_tells_each_case(in_the_browser, language):
    scenes = [scene(case, told["seat"]) for case, told in TELLINGS.values()]
    results = await in_the_browser("narrate", scenes, language)
    for (name, (_, told)), result in zip(TELLINGS.items(), results, strict=True):
        assert without_layout(result) == without_layout(expected(told, language)), name


@pytest.mark.parametrize(("game", "events"), [("rest", RestEvent), ("royaumes", RoyaumesEvent)])
def test_the_cases_have_every_type_of_event(game, events):
    types = {get_args(model.model_fields["type"].annotation)[0] for model in get_args(events)}
    found = {event["type"] for case in NARRATION["cases"] if case["game"] == game for event in case["events"]}
    assert found >= types | {"timeout"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cases_use_every_sentence_of_the_log(language):
    used = set()

    class Recording(Words):
        def template(self, key, variant=None):
            used.add(f"{key}.{variant}" if f"{key}.{variant}" in self.catalogue else key)
            return super().template(key, variant)

    words = Recording(language)
    for case, told in TELLINGS.values():
        in_the_terminal(words, scene(case, told["seat"]))
    assert {key for key in words.catalogue if key.startswith(("rest.log.", "royaumes.log."))} - used == set()
