"""What is true: whatever has reached the database, read with no help from the running server."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.deals import hash_of
from furtif.protocol.replay import read_replay
from furtif.server.room import records as r
from furtif.server.room.state import JournalMismatch, RoomState
from tests.simulation.ratings import Ratings
from tests.simulation.secrecy import Exposure

_EARLY = 0.01
"""The server allows for an event loop that rings a little too soon."""


class Moment(NamedTuple):
    """A room as it stood at one `seq`."""

    match: object
    people: dict
    lineup: list
    prompts: dict
    paused: bool
    hidden: dict
    digest: str | None
    forfeited: set
    face_down: set
    holders: set
    """Its game's `Story.holders`, which goes on growing."""


@dataclass
class Story:
    """One room's."""

    table: RoomState = field(default_factory=lambda: RoomState(GAMES))
    moments: dict = field(default_factory=dict)
    answers: dict = field(default_factory=dict)
    """By prompt: the player, the action and the `seq`."""
    chat: list = field(default_factory=list)
    commitments: set = field(default_factory=set)
    inputs: list = field(default_factory=list)
    inherited: int = 0
    """How many of them were copied from a replay."""
    face_down: dict = field(default_factory=dict)
    """By seat: the input and the prompt of the move that its player may take back."""
    takers_back: list = field(default_factory=list)
    """The player of each take-back, in the room's life."""
    moved: set = field(default_factory=set)
    """The seats whose player has acted in this game, even if they took it back."""
    exposure: Exposure = field(default_factory=Exposure)
    digest: str | None = None
    """Of the last finished game."""
    played_for: float = 0
    """Seconds for which the server was up and the room not paused."""
    last_at: float = 0
    asked_at: dict = field(default_factory=dict)
    spent: dict = field(default_factory=dict)
    """By prompt: the seconds of play that its player took to answer."""
    is_rated: bool = False
    agreed: set = field(default_factory=set)
    """Who has given their word for the next rated game."""
    holders: set = field(default_factory=set)
    """Each player who has had a seat in this game, with that seat."""
    first_ids: dict = field(default_factory=dict)
    """By occupant, once their seat has been handed over."""
    claimed: dict = field(default_factory=dict)
    """By player: the occupant whose seat they last asked for."""
    let_in: set = field(default_factory=set)
    """The sender and the `player` of each `let_in`."""


class History:
    def __init__(self, database):
        self.rooms, self.replays = {}, {}
        self.secrets = set()
        """The seeds, secrets and entropy of the games that are not over."""
        self.lines = set()
        """Of the histories: a player, a digest and a seat."""
        self.outages = []
        self.tally, self._ratings = Counter(), Ratings()
        self._database, self._changes = database, 0

    def read_on(self):
        if self._database.total_changes == self._changes:
            return
        self._changes = self._database.total_changes
        query = "SELECT number, unix_time, record FROM journal WHERE room = ? AND number > ? ORDER BY number"
        for code, status, last in self._rows("SELECT code, status, replay FROM rooms ORDER BY code"):
            story = self.rooms.get(code) or self.rooms.setdefault(code, Story())
            for number, when, text in self._rows(query, code, story.table.length):
                assert number == story.table.length + 1, "a record is missing from a journal"
                self._follow(story, r.decode(text), when)
            assert status == story.table.status, "a room's summary is not that of its journal"
            assert last == story.digest, "a room's replay is not that of its last finished game"
        stored = {digest for (digest,) in self._rows("SELECT digest FROM replays")}
        assert stored == self.replays.keys(), "a game in progress has a replay"
        assert {*self._rows("SELECT player, digest, seat FROM history")} == self.lines, "a history is wrong"
        self._ratings.check(self._rows("SELECT entrant, games, wins FROM ratings"))

    def _rows(self, query, *values):
        return self._database.execute(query, values).fetchall()

    def _follow(self, story, record, when):
        table = story.table
        self.tally[f"played by {record.by}" if isinstance(record, r.Played) else record.type] += 1
        self._time(story, record, when)
        self._ratings.before(story, record)
        if isinstance(record, r.NamesMaterial) and record.material:
            [(table.materials[record.material],)] = self._rows(
                "SELECT text FROM materials WHERE digest = ?", record.material
            )
        assert not (isinstance(record, r.Announced) and table.is_busy), "a deal was dropped for another"
        if isinstance(record, r.HandedOver):
            self._check_hand_over(story, record)
        is_hidden_move = _is_hidden_move(story, record)
        try:
            step = table.apply(record)
        except JournalMismatch as error:
            raise AssertionError(f"the journal does not add up: {error}") from error
        self._note(story, record)
        if is_hidden_move and record.by == "player" and len(story.inputs) > story.inherited:
            story.face_down[record.seat] = story.inputs[-1], record.prompt
        elif (isinstance(record, r.Played) and not is_hidden_move) or table.status != "playing":
            story.face_down.clear()
        if step:
            story.exposure.follow(getattr(table.match, "inner", table.match), step, story.inputs)
            for prompt in table.prompts.open.values():
                story.asked_at.setdefault(prompt.id, story.played_for)
            if table.status == "over":
                self._finish(story)
        if table.seq not in story.moments:
            story.moments[table.seq] = _moment(story)

    def _check_hand_over(self, story, record):
        table, player = story.table, record.player
        occupant, is_playing = table.seats[record.seat], table.status == "playing"
        assert not (is_playing and story.is_rated), "a seat changed hands in a rated game"
        assert player not in table.people() and player not in table.banned, "a seat went to the wrong player"
        others = {each for each, seat in story.holders if seat != record.seat}
        assert not (is_playing and player in others), "somebody was given a second hand"
        if player == story.first_ids.setdefault(occupant, occupant.id):
            self.tally["seat taken back"] += 1
        else:
            is_granted = story.claimed.get(player) is occupant and (table.host.id, player) in story.let_in
            assert is_granted, "a seat was handed over without the host's word"
        if occupant in table.lineup:
            story.holders.add((player, table.lineup.index(occupant)))

    def _time(self, story, record, when):
        # A held read's date is worked out by a subtraction, which may round it to just before the restart.
        uptime = when - sum(seconds for end, seconds in self.outages if end <= when + 1e-5)
        story.played_for += 0 if story.table.paused or not story.last_at else uptime - story.last_at
        story.last_at = uptime
        if isinstance(record, r.Played) and record.by == "timeout" and len(story.inputs) >= story.inherited:
            had = story.played_for - story.asked_at[record.prompt]
            assert 0 < story.table.options.timer <= had + _EARLY, f"timed out after only {had:.2f} s of play"

    def _note(self, story, record):
        table = story.table
        match record:
            case r.Announced():
                story.commitments.add(hash_of(record.secret))
                self.secrets.add(record.secret)
            case r.Started():
                story.moved, story.holders = set(), {(each.id, seat) for seat, each in table.seats.items()}
                story.inputs, story.inherited, story.exposure = [], record.branch or 0, Exposure()
                self.tally[f"{table.game.name} at {table.options.pace} pace"] += 1
                if record.branch is None:
                    self.secrets.add(record.seed)
                else:
                    self.tally["played on"] += 1
            case r.Played():
                story.inputs.append({"seat": record.seat, "action": record.action, "by": record.by})
                if record.by == "player":
                    story.answers[record.prompt] = table.lineup[record.seat].id, record.action, table.seq
                    story.moved.add(record.seat)
                    story.spent[record.prompt] = story.played_for - story.asked_at[record.prompt]
            case r.TakenBack():
                assert record.seat in story.face_down, "a move was taken back that may not be"
                assert not table.paused, "a move was taken back in a pause"
                undone, prompt = story.face_down.pop(record.seat)
                story.inputs = [each for each in story.inputs if each is not undone]
                story.asked_at[table.prompts.open[record.seat].id] = story.played_for - story.spent[prompt]
                story.takers_back.append(table.lineup[record.seat].id)
            case r.GaveUp():
                story.inputs.append({"seat": None, "action": None, "by": "player"})
            case r.Forfeited() | r.CalledOff():
                by = "forfeit" if isinstance(record, r.Forfeited) else "called_off"
                story.inputs.append({"seat": record.seat, "action": {"why": record.why}, "by": by})
                self.tally[f"{by}: {record.why}"] += 1
            case r.Sat() if table.seats[record.seat].ready:
                self.tally["seated from the queue"] += 1
            case r.Watched(claims=int(seat)):
                story.claimed[record.player] = table.seats[seat]
            case r.Said():
                story.chat.append((record.player, record.text))

    def _finish(self, story):
        table = story.table
        story.digest = table.replay()["digest"]
        rows = self._rows("SELECT text FROM replays WHERE digest = ?", story.digest)
        assert rows, "a finished game has no replay"
        replay = read_replay(rows[0][0].encode()).model_copy(update={"material_text": table.material})
        verify(GAMES, replay)
        assert [each.model_dump() for each in replay.inputs] == story.inputs, "a replay lacks an action"
        self.replays[story.digest] = replay
        self.secrets -= {replay.seed, *([replay.deal.secret, *replay.deal.entropy] if replay.deal else [])}
        is_abandoned = story.inputs[-1]["action"] == {"why": "abandoned"}
        if table.game.is_scored(table.options, len(table.lineup)) and not is_abandoned:
            self.lines |= {(each.id, story.digest, n) for n, each in enumerate(table.lineup) if not each.bot}
        self.tally["finished"] += 1
        self.tally["rated"] += story.is_rated and table.is_rated
        self._ratings.finished(story, replay.result.winners)


def _is_hidden_move(story, record):
    """Of a record that is about to be applied: whether it puts a REST card down, and others are awaited."""
    table = story.table
    if not (isinstance(record, r.Played) and table.game.name == "rest"):
        return False
    return record.action["type"] == "move" and len(table.prompts.open) > 1


def _moment(story):
    table = story.table
    return Moment(
        table.match.copy() if table.match else None,
        table.people(),
        [each.id for each in table.lineup],
        {seat: prompt.id for seat, prompt in table.prompts.open.items()},
        table.paused,
        story.exposure.hidden if table.match else {},
        story.digest if table.status == "over" else None,
        {seat for seat, each in enumerate(table.lineup) if each.forfeited},
        set(story.face_down),
        story.holders,
    )
