"""A client: what it has been told, what it waits for, and its check of each deal."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.client.fairness import Entropy, Witness
from furtif.protocol.messages import parse_message
from tests.simulation.host import Connection


@dataclass
class Person:
    name: str
    id: str | None = None
    token: str | None = None
    acts: list = field(default_factory=list)
    """All that were sent, to be sent again."""
    keys: list = field(default_factory=list)
    dead_keys: set = field(default_factory=set)
    """Those that the server has said are revoked or replaced."""


class Request(NamedTuple):
    kind: str
    fields: dict
    room_existed: bool
    repeats: bool
    """Whether it is an action that had already counted when it was sent."""
    keys: frozenset
    dead_keys: frozenset
    """Its sender's, when it was sent."""


@dataclass
class Seen:
    """Of one room."""

    seq: int = 0
    info: dict | None = None
    prompt: dict | None = None
    can_take_back: bool = False
    witness: Witness | None = None
    owes_reveal: bool = False
    has_left: bool = False


class Tab:
    def __init__(self, person, codec, pledges, history):
        self.person, self.codec, self._history = person, codec, history
        self.connection, self.greeted, self.has_used_a_key = None, False, False
        self.pending, self.rooms = {}, defaultdict(Seen)
        self._entropy, self._sent = Entropy() if pledges else None, 0

    def connect(self, host):
        self.connection = Connection(host, self.codec)
        self.hello()

    def connect_with_a_key(self, host, key):
        """As a borrowed device, whose token is not kept."""
        self.connection, self.has_used_a_key = Connection(host, self.codec), True
        self.send("hello", code=key)

    def hello(self):
        self.has_used_a_key = False
        self.send("hello", name=self.person.name, token=self.person.token)

    def forget_connection(self):
        self.connection, self.greeted = None, False
        self.pending.clear()
        for seen in self.rooms.values():
            seen.prompt, seen.owes_reveal, seen.can_take_back = None, False, False

    def send(self, kind, **fields):
        story = self._history.rooms.get(fields.get("room"))
        answer = story.answers.get(fields["prompt"]) if story and kind == "act" else None
        repeats = bool(answer) and answer[:2] == (self.person.id, fields["action"])
        self._sent += 1
        keys = frozenset(self.person.keys), frozenset(self.person.dead_keys)
        self.pending[self._sent] = Request(kind, fields, bool(story), repeats, *keys)
        if kind == "let_in" and story:
            story.let_in.add((self.person.id, fields["player"]))
        self.connection.send({"type": kind, "id": self._sent, **fields})

    def pledge(self):
        return self._entropy.pledge() if self._entropy else None

    def act(self, code, rng):
        prompt = self.rooms[code].prompt
        self.person.acts.append({"room": code, "prompt": prompt["id"], "action": rng.choice(prompt["legal"])})
        self.send("act", **self.person.acts[-1])

    def reveal(self, code):
        seen = self.rooms[code]
        if seen.witness.check is None:
            self._history.secrets.add(seen.witness.entropy)
        seen.owes_reveal = False
        self.send("reveal", room=code, entropy=seen.witness.entropy)

    def read(self, promises):
        """Returns the frames that had come."""
        frames, self.connection.outbox = self.connection.outbox, []
        for frame in frames:
            message = self.codec.decode(frame)
            try:
                assert "re" not in message or message["re"] in self.pending, "a request got a second reply"
                request = self.pending.pop(message.get("re"), None)
                promises.check(self, frame, message, request)
                self._take(message, request)
            except AssertionError as error:
                error.add_note(f"{self.person.name} got {str(message)[:1500]}")
                raise
        return frames

    def _take(self, message, request):
        kind = message["type"]
        if kind == "error":
            self._history.tally[f"refused: {message['code']}"] += 1
        elif kind == "ok":
            self._history.tally["counted once"] += request.repeats
            if request.kind in ("make_key", "revoke_key"):
                self.person.dead_keys |= request.keys
                self.person.keys += [message["code"]] if "code" in message else []
            elif request.kind == "hello" and self.has_used_a_key:
                self.greeted = True
            elif request.kind == "hello":
                self.greeted, self.person.id, self.person.token = True, message["player"], message["token"]
        elif kind in ("room", "deal", "state", "committed", "left"):
            seen = self.rooms[message["room"]]
            seen.seq = message.get("seq", seen.seq)
            self._history.tally["moved"] += "to" in message
            if kind == "room":
                seen.info = message
            elif kind == "deal":
                self._follow_deal(seen, parse_message(message))
            elif kind != "committed":
                seen.prompt, seen.has_left = message.get("prompt"), kind == "left"
                seen.can_take_back = message.get("can_take_back", False)
            if kind == "state":
                self._check_deal(seen, message)

    def _follow_deal(self, seen, deal):
        if seen.witness and seen.witness.deal.commitment == deal.commitment:
            seen.witness.see_again(deal)
        else:
            seen.witness = Witness(deal, self._entropy and self._entropy.spend_on(deal), seen.witness)
        seen.owes_reveal = bool(deal.open and seen.witness.entropy)

    def _check_deal(self, seen, state):
        # Parsing is slow, and past the first turn a state that follows a push tells a witness nothing new.
        is_news = state["result"] or not state["events"] or state["view"]["turn"] <= 1
        if seen.witness and seen.info and not seen.witness.check and is_news:
            seen.witness.see(parse_message(state), parse_message(seen.info))
            if check := seen.witness.check:
                assert check.verdict != "failed", f"an honest client's check of a deal failed: {check.flaw}"
                self._history.tally[f"verdict: {check.verdict}"] += 1
