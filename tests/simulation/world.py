"""A server, its players and the truth, moved on together."""

import hashlib

from furtif.protocol.codec import JSON, MSGPACK
from tests.simulation.history import History
from tests.simulation.promises import Promises
from tests.simulation.tab import Person, Tab

NAMES = ("Ana", "Bob", "Zoé", "李", "Eve")


class World:
    def __init__(self, host, rng, tell):
        self.host, self.rng, self._tell = host, rng, tell
        self.history = History(host.database)
        self._promises = Promises(self.history)
        self.trace = hashlib.sha256()
        people = [Person(name) for name in NAMES[: rng.randint(2, len(NAMES))]]
        self.tabs = [
            Tab(person, rng.choice((JSON, MSGPACK)), rng.random() < 0.75, self.history)
            for person in (*people, *rng.sample(people, rng.randint(0, 2)))
        ]

    def note(self, line):
        line = f"{self.host.clock.now():9.3f} {line}"
        self.trace.update(line.encode())
        if self._tell:
            self._tell(line)

    def online(self):
        return [tab for tab in self.tabs if tab.greeted]

    def tab_of(self, player):
        tabs = [tab for tab in self.online() if tab.person.id == player]
        return self.rng.choice(tabs) if tabs else None

    def greet(self, tab):
        """A second tab waits for the token that the first is given."""
        first = next(each for each in self.tabs if each.person is tab.person)
        if not (tab.greeted or tab.pending) and (tab.person.token or tab is first):
            tab.hello() if tab.connection else tab.connect(self.host)

    async def run(self, turns=None):
        """So many turns of the event loop, or all that it takes. The gate stays as it is."""
        if turns is None:
            assert await self.host.run(), "the server never comes to rest"
        else:
            await self.host.run(turns)
        self.history.read_on()
        for number, tab in enumerate(self.tabs):
            if tab.connection and tab.connection.outbox:
                if self._tell:
                    for frame in tab.connection.outbox:
                        self._tell(f"{'':9}   {tab.person.name} {number} < {tab.codec.decode(frame)}")
                self.trace.update(b"".join([b"%d" % number, *tab.read(self._promises)]))
            if tab.connection and tab.connection.is_dropped:
                assert tab.has_used_a_key, "a device was signed out by its own revocation"
                self.history.tally["signed out"] += 1
                tab.forget_connection()

    async def drain(self):
        await self.run()
        while self.host.go_on():
            await self.run()

    async def wait(self, seconds):
        """With a store that works."""
        await self.drain()
        self.host.clock.advance(seconds)
        await self.drain()

    async def crash(self, down_for):
        await self.host.kill()
        self.history.read_on()
        for tab in self.tabs:
            tab.forget_connection()
        self.host.clock.advance(down_for)
        self.history.outages.append((self.host.clock.unix_time(), down_for))
        self.host.start()

    async def recover(self):
        """Once the store works again, nobody has to ask for what they missed."""
        await self.wait(1.5)
        for code, story in self.history.rooms.items():
            runner, people = self.host.core.rooms.loaded.get(code), story.table.people()
            for tab in self.online():
                if tab.rooms[code].has_left:  # an adventure keeps the seat of one who leaves it
                    continue
                if story.table.prompts.open and tab.person.id in people:
                    assert runner and tab.person.id in runner.room.present, f"{code} has not come back"
                prompt = story.table.prompts.open.get(people.get(tab.person.id))
                known = tab.rooms[code].prompt
                assert (
                    not prompt
                    or story.table.seats[prompt.seat].forfeited
                    or (known and known["id"] == prompt.id)
                ), f"{tab.person.name} is connected, and was never sent prompt {prompt.id} of {code}"
