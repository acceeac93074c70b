"""What a room's journal adds up to. Playing live and recovering both go through `RoomState.apply`."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from furtif.games.interface import Event, Game, Match, Step
from furtif.games.interruptions import Interrupted, uninterrupted
from furtif.protocol.messages import Status
from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level
from furtif.server.room import records as r
from furtif.server.room.match_log import Deal, MatchLog, events_of
from furtif.server.room.prompts import Prompts
from furtif.server.room.story import Story
from furtif.server.room.take_backs import SealedChoice, TakeBacks

CHAT_LINES_KEPT = 50

_CHANGES_A_STATE = (
    r.Configured,
    r.Sat,
    r.Vacated,
    r.HandedOver,
    r.Started,
    r.Played,
    r.TakenBack,
    r.GaveUp,
    r.Paused,
    r.Forfeited,
    r.CalledOff,
)


class JournalMismatch(Exception):
    """A record does not follow from those before it."""


@dataclass(slots=True, eq=False)
class Occupant:
    id: str
    name: str
    bot: Level | None = None
    program: bool = False
    stand_in: bool = False
    left: bool = False
    """Gone, but keeps the seat until the game ends."""
    ready: bool = False
    gives_up: bool = False
    """The offer stands until it is taken back, or its maker plays on."""
    agreed: bool = False
    """To play the next game for their rating."""
    forfeited: bool = False
    fell_back: bool = False
    """A house bot that has played as `normal` in this match, and is rated as such."""
    has_moved: bool = False
    """In this match, and by themselves."""
    timeouts: int = 0
    """In a row."""
    first_id: str | None = None
    """Of the player who sat down here, once the seat has been handed over."""
    former_ids: frozenset[str] = frozenset()
    """Of those who lost the seat during this match, and so know its hand."""


class Claim(NamedTuple):
    """Whom a spectator says they are. It names no seat, since seats are numbered again at each deal."""

    occupant: Occupant
    is_program: bool


class RoomState:
    """All that is durable of a room: its seats, its options and its match."""

    game: Game
    options: RoomOptions
    match_log: MatchLog
    """Of `match`, while there is one."""

    def __init__(self, games: Mapping[str, Game]) -> None:
        self.games = games
        self.length = 0
        self.seq = 0
        self.seats: dict[int, Occupant] = {}
        self.host: Occupant | None = None
        self.watchers: dict[str, str] = {}
        """Names by player."""
        self.queue: dict[str, r.Watched] = {}
        """The spectators who wait for a seat, in order."""
        self.claims: dict[str, Claim] = {}
        """By spectator."""
        self.banned: set[str] = set()
        self.removed: set[str] = set()
        """By the host, until they ask to come back."""
        self.match: Match | None = None
        self.deal: Deal | None = None
        """The one that is open, or else the match's."""
        self.material = ""
        self.materials: dict[str, str] = {}
        """By digest. Whoever applies a record that names one puts it here first."""
        self.brought: r.Brought | None = None
        self.lineup: list[Occupant] = []
        """Who the match was dealt to. Seats may change hands once it is over."""
        self.prompts = Prompts()
        self.take_backs = TakeBacks()
        self.paused = False
        self.is_quick_match = False
        self.is_movable = False
        self.is_paired = False
        """Whether the matchmaker chose the opponents of this match. Those of a rematch chose each other."""
        self.challenger: str | None = None
        self.wins: Counter[tuple[str, str]] = Counter()
        """By game and occupant."""
        self.finished: Counter[str] = Counter()
        self.chat: deque[tuple[int, r.Said]] = deque(maxlen=CHAT_LINES_KEPT)
        self._queued_for_rating: set[str] = set()
        self._drawn: int | None = None
        self._people: dict[str, int] | None = None

    @property
    def status(self) -> Status:
        if self.match is None:
            return "waiting"
        return "playing" if self.prompts.open else "over"

    @property
    def max_seats(self) -> int:
        return self.game.seats[0 if self.is_quick_match else -1]

    @property
    def open_deal(self) -> Deal | None:
        return self.deal if self.deal and self.deal.open else None

    @property
    def is_busy(self) -> bool:
        """Whether the seats are spoken for."""
        return bool(self.prompts.open or self.open_deal)

    @property
    def plays_brought(self) -> bool:
        return bool(self.brought and self.brought.is_chosen_by(self.game.name, self.options.model_dump()))

    def next_material(self) -> str:
        """What a deal would now be played with. Raises `Refusal` if the pack is gone."""
        if self.brought and self.plays_brought:
            return self.materials[self.brought.material]
        return self.game.material(self.options)

    def replay(self) -> Json | None:
        """Of the match, once it is over."""
        winners = self.match.winners if self.match else None
        return None if winners is None else self.match_log.replay(winners)

    def in_order(self) -> list[Occupant]:
        return [self.seats[seat] for seat in sorted(self.seats)]

    def people(self) -> Mapping[str, int]:
        """The seats of the players who are neither house bots nor gone."""
        if self._people is None:
            self._people = {each.id: seat for seat, each in self.seats.items() if not (each.bot or each.left)}
        return self._people

    def is_member(self, player: str) -> bool:
        return player in self.people() or player in self.watchers

    def members(self) -> set[str]:
        return self.people().keys() | self.watchers.keys()

    @property
    def awaits_rating(self) -> bool:
        if self.open_deal:
            return self.options.is_rated
        return self.match is not None and self.match_log.is_rated and not self.match_log.is_settled

    @property
    def is_rated(self) -> bool:
        """Whether the match counts, or has counted, for the ladder."""
        return bool(self.match and self.match_log.is_rated and not self.match_log.called_off)

    def at_stake(self) -> list[int]:
        """The seats of the people who can still win a rated game in progress, and so can forfeit it."""
        if not (self.match and self.prompts.open and self.awaits_rating):
            return []
        contenders = Interrupted.around(self.game, self.match, len(self.lineup)).contenders()
        return [seat for seat in contenders if not self.lineup[seat].bot]

    def has_everybody_moved(self) -> bool:
        return all(each.has_moved or each.bot for each in self.lineup)

    def can_take_back(self, seat: int) -> bool:
        """Whether the seat's player has a sealed choice of their own that they may undo, pauses aside."""
        if not (seat in self.take_backs.choices and self.match and self.prompts.open):
            return False
        return not self.seats[seat].forfeited and self.game.can_take_back(uninterrupted(self.match), seat)

    def winners(self) -> list[Occupant]:
        return [self.lineup[seat] for seat in (self.match and self.match.winners) or ()]

    def places(self) -> list[tuple[str, int]]:
        """Of a finished match: 0 for its winners, and 1 for the others. A house bot goes by its level."""
        return [
            ("normal" if each.fell_back else each.bot or each.id, int(each not in self.winners()))
            for each in self.lineup
        ]

    def apply(self, record: r.Record) -> Step | None:
        self.length += 1
        self.seq += isinstance(record, _CHANGES_A_STATE)
        match record:
            case r.Played():
                return self._play(record)
            case r.Started():
                return self._start(record)
            case r.TakenBack():
                return self._take_back(record)
            case r.GaveUp():
                return self._give_up(record)
            case r.Forfeited() | r.CalledOff():
                return self._interrupt(record)
            case r.Announced():
                self.is_paired &= self.deal is None
                names, unknown = [each.name for each in self.in_order()], [None] * len(self.seats)
                self.deal = Deal(record, names, self.game.name, self.options.model_dump(), [*unknown])
            case r.Revealed():
                self._reveal(record)
            case r.Configured():
                self._configure(record)
            case r.Brought():
                self.brought = record
            case r.Matchmade():
                self.is_quick_match, self.is_movable = True, record.movable
                self.is_paired, self.challenger = record.paired, record.challenger
            case r.Sat():
                self._sit(record)
            case r.Vacated():
                self._vacate(record)
            case r.HandedOver():
                self._hand_over(record)
            case r.BotAdded():
                self.seats[record.seat] = Occupant(f"bot {self.length}", record.name, record.level)
                self._withdraw_offers()
            case r.Watched():
                self._watch(record)
            case r.Unwatched():
                self._unwatch(record.player)
                self._put_out(record.player, record.why)
            case r.StoodIn() | r.Returned():
                self.seats[record.seat].stand_in = isinstance(record, r.StoodIn)
            case r.FellBack():
                self.seats[record.seat].fell_back = True
            case r.HostPassed():
                self.host = self.seats[record.seat]
            case r.Readied():
                self.seats[record.seat].ready = self.seats[record.seat].agreed = True
            case r.Offered():
                self.seats[record.seat].gives_up = record.gives_up
            case r.Paused():
                self.paused = record.paused
            case r.Said():
                self.chat.append((self.chat[-1][0] + 1 if self.chat else 1, record))
            case r.Drawn():
                if record.seat != self._drawn:
                    raise JournalMismatch("a draw came out differently")
        return None

    def _configure(self, record: r.Configured) -> None:
        game = self.games[record.game]
        if self.length > 1 and game is not self.game:
            self.match, self.deal, self.lineup = None, None, []
            self._close_ranks()
        was_rated = self.length > 1 and game is self.game and self.options.is_rated
        self.game, self.options = game, game.options.model_validate(record.options)
        if not was_rated:
            self._queued_for_rating.clear()
            for occupant in self.seats.values():
                occupant.agreed = occupant is self.host
        self._withdraw_offers()

    def _withdraw_offers(self) -> None:
        """What they were offers for has changed."""
        for occupant in self.seats.values():
            occupant.ready = occupant.gives_up = False

    def _sit(self, record: r.Sat) -> None:
        occupant = self.seats.setdefault(
            record.seat, Occupant(record.player, record.name, None, record.program)
        )
        is_back, occupant.left, occupant.stand_in = occupant.left, False, occupant.forfeited and occupant.left
        self._people = None
        is_queued = record.player in self.queue
        occupant.agreed = not is_back and (not is_queued or record.player in self._queued_for_rating)
        if is_queued:
            occupant.ready = occupant.agreed or not self.options.is_rated
        self._unwatch(record.player)
        self.removed.discard(record.player)
        self.host = self.host or occupant

    def _hand_over(self, record: r.HandedOver) -> None:
        occupant, self._people = self.seats[record.seat], None
        for game in self.games:
            self.wins[game, record.player] += self.wins.pop((game, occupant.id), 0)
        self._unwatch(record.player)
        self.claims = {player: each for player, each in self.claims.items() if each.occupant is not occupant}
        self.removed = (self.removed - {record.player}) | {occupant.id}
        occupant.first_id = occupant.first_id or occupant.id
        occupant.id, occupant.program = record.player, record.program
        occupant.agreed = occupant.ready = occupant.gives_up = False
        if self.prompts.open:
            occupant.former_ids |= {self.match_log.players[record.seat]}
            self.match_log.players[record.seat] = record.player
            self.prompts.hand_over(record.seat, record.player)

    def _watch(self, record: r.Watched) -> None:
        self.watchers[record.player] = record.name
        self.removed.discard(record.player)
        if record.claims is not None:
            self.claims[record.player] = Claim(self.seats[record.claims], record.program)
        if record.queued:
            self.queue[record.player] = record
            self._queued_for_rating.add(record.player)

    def _unwatch(self, player: str) -> None:
        self.watchers.pop(player, None)
        self.queue.pop(player, None)
        self.claims.pop(player, None)
        self._queued_for_rating.discard(player)

    def _put_out(self, player: str, why: r.Departure) -> None:
        if why != "left":
            (self.banned if why == "banned" else self.removed).add(player)

    def _vacate(self, record: r.Vacated) -> None:
        occupant, self._people = self.seats[record.seat], None
        self._put_out(occupant.id, record.why)
        if record.why == "banned":
            self._unwatch(occupant.id)
        if self.host is occupant:
            self.host = None
        if self.is_busy:
            occupant.left = True
            if self.prompts.open:
                self._settle_as_the_first_release_did()
        else:
            del self.seats[record.seat]
            self.is_paired = False
            if self.seats:  # who stays has an ordinary quick match
                self.challenger = None

    def _settle_as_the_first_release_did(self) -> None:
        """It rated a game as soon as too few were left in it, and played on. That must not count twice."""
        too_few = not self.people() or sum(not each.left for each in self.lineup) < 2
        if too_few and self.match_log.started.rated is None:
            self.match_log.is_settled = True

    def _close_ranks(self) -> None:
        self.seats, self._people = dict(enumerate(self.in_order())), None

    def _reveal(self, record: r.Revealed) -> None:
        if not (deal := self.open_deal):
            raise JournalMismatch("entropy is revealed for no deal")
        deal.entropy[record.place] = record.entropy

    def _start(self, record: r.Started) -> Step:
        deal = self.deal = self.open_deal
        if deal:
            if deal.seed != record.seed:
                raise JournalMismatch("a seed does not come from its deal")
            deal.open = False
        self._close_ranks()
        self.lineup = list(self.seats.values())
        self.take_backs.clear()
        self._withdraw_offers()
        for each in self.lineup:
            each.agreed = each.forfeited = each.fell_back = each.has_moved = False
            each.timeouts, each.stand_in = 0, each.stand_in and not record.rated
        self.material = self.materials[record.material] if record.material else ""
        self.match, step = self.game.deal(
            len(self.lineup), self.options, record.seed, record.rules_version, self.material
        )
        seats = [{"name": each.name, "bot": bool(each.bot) or each.program} for each in self.lineup]
        players, options = [each.id for each in self.lineup], self.options.model_dump()
        may_think = len(self.lineup) == 1 or any(each.bot for each in self.lineup)
        events: list[Event] | None = [] if may_think else None
        is_rated = self.options.is_rated if record.rated is None else record.rated
        self.match_log = MatchLog(
            record, deal, self.game.name, options, seats, players, events, Story(self.game.name), is_rated
        )
        self._settle_as_the_first_release_did()
        self._follow(self.match, record, step)
        return step

    def _play(self, record: r.Played) -> Step:
        prompt = self.prompts.open.get(record.seat)
        if not (self.match and prompt and prompt.id == record.prompt):
            raise JournalMismatch("an action answers no open prompt")
        if record.action not in prompt.decision.legal:
            raise JournalMismatch("an action is not legal")
        step = self.match.apply(record.seat, record.action)
        self._drawn = step.drawn
        occupant = self.seats[record.seat]
        if not step.sealed:
            self.take_backs.clear()
        elif record.by == "player" and self.match_log.is_past_its_branch:
            self.take_backs.choices[record.seat] = SealedChoice(prompt.id, occupant.timeouts)
        occupant.timeouts += record.by == "timeout"
        if record.by == "player":
            occupant.gives_up, occupant.has_moved, occupant.timeouts = False, True, 0
            self.prompts.remember(prompt.id, record.action, self.seq)
        self._follow(self.match, record, step)
        return step

    def _take_back(self, record: r.TakenBack) -> Step:
        """`has_moved` stays true, or a player could take a card back to leave a rated game for free."""
        if not (self.match and self.can_take_back(record.seat)):
            raise JournalMismatch("there is nothing to take back")
        choice = self.take_backs.take(record.seat)
        self.game.take_back(uninterrupted(self.match), record.seat)
        self.match_log.drop_answer(choice.prompt)
        self.seats[record.seat].timeouts = choice.timeouts
        self.prompts.follow(self.match.decisions, self.match_log.players)
        return Step(())

    def _give_up(self, record: r.GaveUp) -> Step:
        if not (self.match and self.prompts.open):
            raise JournalMismatch("there is no game to give up")
        step = self.match.give_up()
        self._withdraw_offers()
        self._follow(self.match, record, step)
        return step

    def _interrupt(self, record: r.Forfeited | r.CalledOff) -> Step:
        if not (self.match and self.prompts.open):
            raise JournalMismatch("there is no game to interrupt")
        self.match = match = Interrupted.around(self.game, self.match, len(self.lineup))
        if isinstance(record, r.Forfeited):
            self.seats[record.seat].forfeited = True
            self.match_log.forfeits.append(record.seat)
            step = match.forfeit(record.seat)
        else:
            self.match_log.called_off, self.paused = record.why, False
            step = match.call_off()
        self._follow(match, record, step)
        return step

    def _follow(self, match: Match, record: r.Started | r.Input, step: Step) -> None:
        if not isinstance(record, r.Started):
            self.match_log.inputs.append(record)
        seat = record.seat if isinstance(record, r.Played) and record.by == "bot" else None
        stood_in = None if seat is None or self.lineup[seat].bot else seat
        self.match_log.story.add(self.seq, events_of(record, step), stood_in)
        if self.match_log.events is not None:
            self.match_log.events += step.events
        self.prompts.follow(match.decisions, self.match_log.players)
        if (winners := match.winners) is not None:
            self.match_log.is_settled = True
            for each in self.lineup:
                each.stand_in &= not each.forfeited
                each.former_ids = frozenset()
            if self.game.is_scored(self.options, len(self.lineup)):
                self.finished[self.game.name] += 1
                self.wins.update((self.game.name, self.lineup[seat].id) for seat in winners)
            self.seats = {seat: each for seat, each in self.seats.items() if not each.left}
