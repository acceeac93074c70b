"""A room with no socket, store or loop: the test is its lobby."""

from collections import defaultdict
from random import Random

from furtif.games import GAMES
from furtif.protocol.requests import parse_request
from furtif.server.limits import Limits
from furtif.server.room import commands
from furtif.server.room.effects import Caller
from furtif.server.room.room import Room
from furtif.server.room.state import RoomState


class Harness:
    """Players are numbers, which are their seats and their links too. Nine is a spectator."""

    def __init__(self, people, game=GAMES["rest"], seed=0, bots=0, **options):
        self.games = {game.name: game}
        self.room = Room("K7QMXW", RoomState(self.games), Limits(), Random(seed))
        self.table = self.room.state
        self.now, self.requests = 0.0, 0
        self.records, self.inbox = [], defaultdict(list)
        self.round_trips = defaultdict(float)
        configuration = commands.configuration(self.games, game.name, options)
        self.take(self.room.open(Caller("0", "P0", 0, 0), configuration, self.now))
        for player in range(1, people):
            self.ask(player, "join")
        for _ in range(bots):
            self.ask(0, "add_bot")
        self.ask(9, "watch")
        self.ask(0, "start")

    def take(self, effects):
        self.records += effects.records
        for envelope in effects.envelopes:
            for player in (
                map(int, envelope.players) if envelope.connection is None else [envelope.connection]
            ):
                self.inbox[player].append(envelope.message)

    def ask(self, player, kind, **fields):
        """Returns the request's id."""
        self.requests += 1
        request = parse_request({"type": kind, "id": self.requests, "room": "K7QMXW", **fields})
        caller = Caller(str(player), f"P{player}", player, self.requests, self.round_trips[player])
        self.take(self.room.handle(caller, request, self.now))
        return self.requests

    def reply(self, request):
        """The code of a request's one reply, "ok", or None while it has none."""
        replies = [
            message for inbox in self.inbox.values() for message in inbox if message.get("re") == request
        ]
        assert len(replies) <= 1
        return replies[0].get("code", "ok") if replies else None

    def state(self, player):
        self.ask(player, "sync")
        return self.inbox[player][-1]

    def act(self, player, action):
        return self.ask(player, "act", prompt=self.table.prompts.open[player].id, action=action)

    def wait(self, seconds):
        end = self.now + seconds
        while self.room.next_wake <= end:
            self.now = max(self.now, self.room.next_wake)
            self.take(self.room.wake(self.now))
        self.now = end
