"""One seeded run of moves: what the players, the network, the clock and the disk do, and in what order."""

from tests.simulation.wishes import LEVELS, pick, setting, wish

MOST_ROOMS = 3


class Schedule:
    def __init__(self, world):
        self._world, self._rng, self._host = world, world.rng, world.host
        self._rooms, self._tally = world.history.rooms, world.history.tally
        rng = world.rng
        # Each schedule has its own weather, since some faults show only in a calm and others only in a storm.
        self._weights = {
            self._act: 30,
            self._hurry: rng.choice((0, 1, 4)),
            self._ask: 16,
            self._reveal: rng.choice((3, 20, 20)),
            self._connect: 10,
            self._create: 1,
            self._look_back: 1,
            self._repeat: 3,
            self._take_back: 3,
            self._act_wrongly: 1,
            self._pass_time: rng.choice((3, 10)),
            self._disconnect: rng.choice((0.5, 2, 5)),
            self._look: rng.choice((0, 1, 3)),
            self._quick_match: rng.choice((0, 0, 2)),
            self._claim: rng.choice((0, 0, 6)),
            self._account: rng.choice((0, 1, 4)),
            self._suspend: rng.choice((0, 0.5)),
            self._serve: 15,
            self._tick: 6,
            self._act_at_the_last_moment: 2,
            self._fail: rng.choice((0, 2, 6)),
            self._crash: rng.choice((0, 0.7, 2)),
            world.recover: 1,
        }
        self._promptness = rng.choice((0.15, 0.5, 0.9))

    async def play(self, moves):
        world, rng = self._world, self._rng
        for _ in range(moves):
            move = self._choose()
            world.note(move.__name__.strip("_"))
            await move()
            if rng.random() < self._promptness:
                await world.drain()
            else:
                await world.run(rng.choice((0, 1, 2, None, None, None)))

    def _choose(self):
        if not self._world.online() and self._rng.random() < 0.8:
            return self._connect
        if not self._rooms and self._rng.random() < 0.3:
            return self._create
        # A deal is open for so short a time that chance alone would seldom crash in it.
        if self._is_dealing() and self._weights[self._crash] and self._rng.random() < 0.06:
            return self._crash
        return pick(self._rng, self._weights)

    def _is_dealing(self):
        return any(story.table.open_deal for story in self._rooms.values())

    def _some(self, choices):
        """One of them, in a list; or none if there is none."""
        return [self._rng.choice(choices)] if choices else []

    def _seen(self, field):
        tabs = self._world.online()
        return [(tab, code) for tab in tabs for code, seen in tab.rooms.items() if getattr(seen, field)]

    def _send(self, tab, kind, fields):
        self._world.note(f"  {tab.person.name} {self._world.tabs.index(tab)} > {kind} {fields}")
        tab.send(kind, **fields)

    async def _act(self):
        asked = self._seen("prompt")
        for tab, code in asked if self._rng.random() < 0.5 else self._some(asked):
            tab.act(code, self._rng)
        if not asked:
            await self._ask()

    async def _hurry(self):
        """So that games end in the storm too, and rematches and replays have their turn."""
        for _ in range(12):
            if not (asked := self._seen("prompt")):
                return
            for tab, code in asked:
                tab.act(code, self._rng)
            await self._world.wait(1)

    async def _take_back(self):
        if not self._seen("can_take_back"):
            for tab, code in self._some(self._seen("prompt")):
                tab.act(code, self._rng)
                await self._world.drain()
        for tab, code in self._some(self._seen("can_take_back")):
            self._send(tab, "take_back", {"room": code})

    async def _repeat(self):
        for tab in self._some(self._world.online()):
            for fields in self._some(tab.person.acts[-self._rng.choice((1, 1, 3, 100)) :]):
                self._send(tab, "act", fields)

    async def _act_wrongly(self):
        """With a neighbour's prompt, or with what was legal at another time."""
        acts = [fields for tab in self._world.tabs for fields in tab.person.acts[-3:]]
        for tab in self._some(self._world.online()):
            for fields in self._some(acts):
                self._send(tab, "act", fields | {"prompt": fields["prompt"] + self._rng.randint(0, 2)})

    async def _ask(self):
        if self._world.online():
            for code in self._some(list(self._rooms)):
                self._send(*wish(self._world, code))

    async def _reveal(self):
        for tab, code in self._some(self._seen("owes_reveal")):
            tab.reveal(code)

    async def _create(self):
        for tab in self._some(self._world.online()):
            if len(self._rooms) < MOST_ROOMS - 1:
                self._send(tab, "create", setting(self._rng) | {"pledge": tab.pledge()})
            else:
                self._send(tab, "lobby", {"follow": self._rng.random() < 0.7})

    async def _look(self):
        for tab in self._some(self._world.online()):
            self._send(tab, "look", {"rooms": self._rng.choice((None, [], self._some(list(self._rooms))))})

    async def _quick_match(self):
        for tab in self._some(self._world.online() if len(self._rooms) <= MOST_ROOMS else []):
            self._send(tab, "quick_match", {"pledge": tab.pledge(), "movable": True})

    async def _claim(self):
        """A player drops out, and another asks for the seat. The host answers, or it is taken back."""
        world = self._world
        for code in self._some(list(self._rooms)):
            table = self._rooms[code].table
            for player, seat in self._some(list(table.people().items())):
                askers = [tab for tab in world.online() if tab.person.id not in table.people()]
                for asker in self._some(askers):
                    if not table.seats[seat].first_id or self._rng.random() < 0.5:
                        for tab in [each for each in world.online() if each.person.id == player]:
                            tab.connection.close()
                            tab.forget_connection()
                    asked = {"room": code, "seat": seat}
                    self._send(asker, "claim", asked)
                    await world.drain()
                    if answerer := world.tab_of(table.host and table.host.id):
                        self._send(
                            answerer, "let_in", {"room": code, "seat": seat, "player": asker.person.id}
                        )

    async def _account(self):
        rng, world = self._rng, self._world
        for tab in self._some(world.online()):
            kind = pick(rng, {"history": 2, "make_key": 3, "revoke_key": 1})
            if not (kind == "revoke_key" and tab.has_used_a_key):  # it would end the token that is kept
                self._send(tab, kind, {})
        for tab in self._some([tab for tab in world.tabs if tab.person.keys and not tab.connection]):
            tab.connect_with_a_key(self._host, rng.choice(tab.person.keys[-2:]))

    async def _suspend(self):
        """The server's clock leaves out the time that it did not run, so that is all there is to see."""
        self._host.clock.resumed_at = self._host.clock.now()
        self._tally["suspended"] += 1

    async def _look_back(self):
        rng = self._rng
        for tab in self._some(self._world.online()):
            for replay in self._some(list(self._world.history.replays.values())):
                fields = {"replay": replay.digest, "seat": rng.randrange(len(replay.seats))}
                step = rng.randint(0, len(replay.inputs))
                if len(self._rooms) < MOST_ROOMS:
                    self._send(tab, "play_on", fields | {"step": step, "level": rng.choice(LEVELS)})
                else:
                    self._send(tab, "replay", fields | {"start": step})

    async def _connect(self):
        away = [tab for tab in self._world.tabs if not tab.greeted]
        for tab in away if self._rng.random() < 0.5 else self._some(away):
            self._world.greet(tab)

    async def _disconnect(self):
        for tab in self._some([tab for tab in self._world.tabs if tab.connection]):
            how = self._rng.choice(("close", "cut"))
            self._world.note(f"  {tab.person.name} {self._world.tabs.index(tab)}: {how}")
            getattr(tab.connection, how)()
            tab.forget_connection()

    async def _pass_time(self):
        clock = self._host.clock
        to_next = min((alarm.when for alarm in clock.alarms), default=0) - clock.now()
        seconds = pick(
            self._rng, {0.05: 3, 0.4: 3, 1.1: 3, 3: 2, 16: 1, 46: 0.5, 320: 0.3} | {max(0, to_next): 4}
        )
        clock.advance(seconds)

    async def _act_at_the_last_moment(self):
        """If the moves wait for a tick, the next alarm falls due before they are served."""
        clock = self._host.clock
        clock.advance(max(0, min((alarm.when for alarm in clock.alarms), default=0) - clock.now() - 0.005))
        await self._act()
        clock.advance(0.01)

    async def _tick(self):
        self._host.tick_timer.advance(self._rng.choice((0.02, 0.3)))

    async def _serve(self):
        for _ in range(min(len(self._host.gate.line), self._rng.randint(1, 3))):
            self._host.gate.admit()

    async def _fail(self):
        await self._world.run()
        for _ in range(self._rng.choice((1, 1, 4))):
            if not self._host.gate.line:
                await self._rng.choice((self._act, self._ask, self._connect, self._pass_time))()
                await self._world.run()
            if self._host.gate.line:
                self._tally["failed write" if self._host.gate.is_writing else "failed read"] += 1
                self._host.gate.admit(pick(self._rng, {"fail": 4, "land, and fail": 1}))
                await self._world.run()

    async def _crash(self):
        gate = self._host.gate
        if not gate.line and self._rng.random() < 0.7:
            await (self._reveal() if self._is_dealing() else self._act())
            await self._world.run()
        if gate.is_writing:
            lands = self._rng.random() < 0.5
            self._tally["crash after a commit" if lands else "crash before a commit"] += 1
            if lands:
                gate.admit("land")
                await self._world.run()
        self._tally["crash in a deal" if self._is_dealing() else "crash"] += 1
        await self._world.crash(down_for=self._rng.choice((0.1, 5, 100, 4000)))
