"""Whole games of REST on a small phone. All that happens must be told inside the viewport."""

from collections import Counter

import pytest

from furtif.texts import Texts
from tests.support.tables import Rigged
from tests.web.screen import Screen

PHONE = {"width": 360, "height": 640}
ZOE = 1
NAMES = ["Ana", "Zoé", "Cleo", "Dan", "Eve"]
OPENING = [
    "3S 3D 5D 9S 9D 2C",
    "2H 7H 5C TD 4C KS",
    "TC TS 9C JS JD JC",
    "9H TH QS QD QC 8S",
    "AS AD AH KD KH 2D",
]
SCRIPT = {1: ["3D", "7H", "TS", "QS", "AD"], 2: ["5D", "5C", "JS", "QD", "AH"], 3: [None] * 5}
"""Zoé passes Ana unseen and dodges her. Then they race on square 5. Then Zoé's time runs out."""


class Evening:
    """Zoé plays by what she sees. The others play over the protocol."""

    def __init__(self, site, screen, peers, language):
        self.site, self.screen, self.peers = site, screen, peers
        self.texts = Texts(language).catalogue
        self.checked = Counter()
        self._read, self._striker = 0, None

    def sentence(self, key, seat=None, **values):
        template = self.texts.get(f"{key}.you") if seat == ZOE else None
        return (template or self.texts[key]).format(name=NAMES[seat or 0], **values)

    def written(self, cards):
        ranks = dict(zip("A23456789TJQK", self.texts["ranks"].split(), strict=True))
        return " ".join(ranks[rank] + suit for rank, suit in cards)

    def expected(self, event):
        seat = event.get("seat")
        match event["type"]:
            case "struck":
                self._striker = seat
                key = "rest.log.led" if event["lead"] else "rest.log.answered"
                return self.sentence(key, seat, cards=self.written(event["cards"]))
            case "blocked":
                return self.sentence("rest.log.blocked", seat, cards=self.written([event["card"]]))
            case "wounded" if event["to_beat"]:
                key = "rest.scene.wounded.by_you" if self._striker == ZOE else "rest.scene.wounded"
                return self.sentence(
                    key, seat, other=NAMES[self._striker], cards=self.written(event["to_beat"])
                )
            case "wounded":
                return self.sentence("rest.log.disarmed", seat)
            case "dodged" if event["seats"]:
                return self.sentence("rest.log.dodged", seat, others="\0").partition("\0")[0]
            case "quick":
                return self.sentence(f"rest.log.quick.{event['how']}", seat)
            case "timeout":
                return self.sentence("room.timeout", seat)

    async def check_the_scene(self):
        """Returns the last glance."""
        ana = self.peers[0]
        await ana.state()
        glances = await self.screen.watch()
        events = [event for message in ana.inbox[self._read :] for event in message.get("events", ())]
        self._read = len(ana.inbox)
        for event in events:
            if sentence := self.expected(event):
                assert any(sentence in each for each in glances), (sentence, [each.text for each in glances])
                self.checked[event["type"]] += 1
                if event["type"] == "wounded" and events[-1]["type"] in ("turn", "won"):
                    assert sentence in glances[-1], "a wound is still explained when the next move is asked"
        return glances[-1]

    async def zoe_plays(self, glance, wanted):
        cards = [label for label in glance.buttons if len(label) == 2]
        if cards:
            await self.screen.tap(wanted if wanted in cards else cards[-1])
        ways = [
            self.texts[f"rest.do.{each}"].split()[0] for each in ("move", "strike", "block", "dodge", "yield")
        ]
        labels = (await self.screen.glance()).buttons
        await self.screen.tap(next(way for way in ways if any(label.startswith(way) for label in labels)))
        await self.screen.catch_up()

    async def play(self, script):
        while True:
            glance = await self.check_the_scene()
            state = await self.peers[0].state()
            if state["result"]:
                return glance
            seat, view = state["waiting"][0], state["view"]
            moves = script.get(view["turn"]) if view["phase"] == "move" else None
            if view["phase"] == "quick":
                await self.race(seat, glance)
            elif moves and moves[seat] is None:
                await self.let_the_time_run_out(state)
            elif seat == ZOE:
                await self.zoe_plays(glance, moves and moves[seat])
            else:
                await self.peers[seat].act(moves and {"type": "move", "card": moves[seat]})

    async def race(self, seat, glance):
        if seat == ZOE:
            await self.zoe_plays(glance, None)
        else:
            prompt = (await self.peers[seat].state())["prompt"]
            await self.peers[seat].send("act", prompt=prompt["id"], action=prompt["legal"][0])
            await self.peers[seat].state()
        self.site.clock.advance(15)

    async def let_the_time_run_out(self, state):
        for seat in state["waiting"]:
            if seat != ZOE:
                await self.peers[seat].act()
        self.site.clock.advance(40)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("seats", [2, 5])
async def test_all_that_happens_is_in_view_when_it_happens(site, visitors, seats, language):
    await site.restart(games={"rest": Rigged(*OPENING[:seats])})
    (ana,) = await site.table(1, start=False, pace="live")
    zoe = await visitors.arrive(f"?room={ana.room}", PHONE, "Zoé", locale=language)
    await zoe.until("true")
    peers = {0: ana}
    for seat in range(2, seats):
        peers[seat] = await site.player(NAMES[seat])
        await peers[seat].ok("join", room=ana.room)
    await ana.ok("start")
    await zoe.until("room.state.view")
    screen = await Screen.of(zoe)
    evening = Evening(site, screen, peers, language)

    await ana.ok("chat", text="Bonne chance à tous !")
    assert "Ana Bonne chance à tous !" in await screen.shows()
    await screen.page.clock.run_for(7000)
    assert "Bonne chance" not in await screen.shows()

    ending = await evening.play(SCRIPT)
    assert evening.checked.keys() >= {"wounded", "dodged", "quick", "timeout", "struck"}
    assert evening.checked["wounded"] >= 2 * (seats - 1)
    (winner,) = (await ana.state())["result"]["winners"]
    assert evening.sentence("room.won", winner) in ending
    assert evening.texts["rest.chart"] in ending

    await ana.ok("rematch")
    offer = await screen.shows()
    assert evening.sentence("room.wants_rematch.one", names="Ana") in offer
    assert evening.texts["do.rematch"] in offer.buttons
