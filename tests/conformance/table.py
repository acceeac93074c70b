"""A room with a client in every seat and one spectator, where games are played in front of the referee."""

import asyncio

from tests.conformance.leaks import check_frames
from tests.conformance.ledger import Ledger
from tests.conformance.referee import Referee
from tests.conformance.styles import at_random
from tests.conformance.wire import MSGPACK

INSTANT = {"pace": "instant", "timer": 0}


def describe(picture):
    view = picture[-1]["view"]
    seats = [
        f"{player['position']} w{player['wounds']} [{' '.join(state['view']['hand'])}]"
        + (f" {state['prompt']['kind']}?" if state["prompt"] else "")
        for player, state in zip(view["players"], picture, strict=False)
    ]
    return f"turn {view['turn']}, deck {view['deck']}: {' | '.join(seats)}"


class Table:
    def __init__(self, room, options, players, spectator):
        self.room = room
        self.options = options
        self.players = players
        self.spectator = spectator
        self.ledger = Ledger()
        self.history = []

    @classmethod
    async def gather(cls, connect, seats, subprotocol=MSGPACK, **options):
        *players, spectator = [await connect(subprotocol) for _ in range(seats + 1)]
        room = (await players[0].ok("create", game="rest", options=INSTANT | options))["room"]
        for seat, player in enumerate(players):
            assert (await player.ok("join", room=room))["seat"] == seat
        await spectator.ok("watch", room=room)
        return cls(room, options, players, spectator)

    async def picture(self):
        clients = [*self.players, self.spectator]
        return await asyncio.gather(*(client.ok("sync", room=self.room) for client in clients))

    async def start(self):
        await self.players[0].ok("start", room=self.room)
        return await self.picture()

    async def act(self, seat, prompt_id, action):
        return await self.players[seat].request("act", room=self.room, prompt=prompt_id, action=action)

    async def play(self, rng, style=at_random):
        """Play one whole game, checking everything after every action, and return its referee."""
        picture = await self.start()
        self.history = [(None, None, picture)]
        try:
            referee = Referee(self.options, picture)
            self.ledger.dealt(picture)
            self._check_frames(referee)
            while referee.winners is None:
                state = rng.choice([state for state in picture if state["prompt"]])
                seat, action = state["seat"], style(rng, state)
                reply = await self.act(seat, state["prompt"]["id"], action)
                assert reply["type"] == "ok", f"seat {seat}'s legal {action} was refused: {reply}"
                picture = await self.picture()
                self.history.append((seat, action, picture))
                referee.judge(seat, action, picture)
                self.ledger.acted(seat, reply["seq"])
                self.ledger.saw(picture)
                self._check_frames(referee)
        except Exception as error:
            # The deal cannot be had again, so the failure carries the whole game.
            error.add_note(self._transcript())
            raise
        return referee

    def _check_frames(self, referee):
        for seat, client in [*enumerate(self.players), (None, self.spectator)]:
            check_frames(referee, seat, client.take_frames())

    def _transcript(self):
        lines = [f"The game, with options {self.options}:"]
        for seat, action, picture in self.history:
            lines += [f"seat {seat}: {action}" if action else "the deal", f"    {describe(picture)}"]
        return "\n".join(lines)
