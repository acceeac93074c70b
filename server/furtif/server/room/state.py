"""What a room's journal adds up to. Playing live and recovering both go through `RoomState.apply`."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass

from furtif.games.interface import Game, Match, Step
from furtif.protocol.messages import Status
from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level
from furtif.server.room import records as r
from furtif.server.room.match_log import Deal, MatchLog
from furtif.server.room.prompts import Prompts

CHAT_LINES_KEPT = 50

_CHANGES_A_STATE = (r.Configured, r.Sat, r.Vacated, r.Started, r.Played, r.GaveUp, r.Paused)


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
        self.banned: set[str] = set()
        self.match: Match | None = None
        self.deal: Deal | None = None
        """The one that is open, or else the match's."""
        self.material = ""
        self.materials: dict[str, str] = {}
        """By digest. Whoever applies a record that names one puts it here first."""
        self.lineup: list[Occupant] = []
        """Who the match was dealt to. Seats may change hands once it is over."""
        self.prompts = Prompts()
        self.paused = False
        self.is_quick_match = False
        self.wins: Counter[tuple[str, str]] = Counter()
        """By game and occupant."""
        self.finished: Counter[str] = Counter()
        self.chat: deque[tuple[int, r.Said]] = deque(maxlen=CHAT_LINES_KEPT)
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
        return self.options.is_rated and (
            bool(self.open_deal) or bool(self.match and not self.match_log.is_settled)
        )

    def places(self) -> list[tuple[str, int]]:
        """Of a settled match: 0 for first, 1 for the others. A house bot goes by its level.

        Whoever has left cannot win. If that leaves no winner, all who stayed come first.
        """
        stayed = [each for each in self.lineup if not each.left]
        winners = [self.lineup[seat] for seat in (self.match and self.match.winners) or []]
        first = [each for each in winners if each in stayed] or stayed
        return [(each.bot or each.id, int(each not in first)) for each in self.lineup]

    def apply(self, record: r.Record) -> Step | None:
        self.length += 1
        self.seq += isinstance(record, _CHANGES_A_STATE)
        match record:
            case r.Played():
                return self._play(record)
            case r.Started():
                return self._start(record)
            case r.GaveUp():
                return self._give_up(record)
            case r.Announced():
                names, unknown = [each.name for each in self.in_order()], [None] * len(self.seats)
                self.deal = Deal(record, names, self.game.name, self.options.model_dump(), [*unknown])
            case r.Revealed():
                self._reveal(record)
            case r.Configured():
                self._configure(record)
            case r.Matchmade():
                self.is_quick_match = True
            case r.Sat():
                self._sit(record)
            case r.Vacated():
                self._vacate(record)
            case r.BotAdded():
                self.seats[record.seat] = Occupant(f"bot {self.length}", record.name, record.level)
                self._withdraw_offers()
            case r.Watched():
                self.watchers[record.player] = record.name
            case r.Unwatched():
                del self.watchers[record.player]
            case r.StoodIn() | r.Returned():
                self.seats[record.seat].stand_in = isinstance(record, r.StoodIn)
            case r.HostPassed():
                self.host = self.seats[record.seat]
            case r.Readied():
                self.seats[record.seat].ready = True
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
        self.game, self.options = game, game.options.model_validate(record.options)
        self._withdraw_offers()

    def _withdraw_offers(self) -> None:
        """What they were offers for has changed."""
        for occupant in self.seats.values():
            occupant.ready = occupant.gives_up = False

    def _sit(self, record: r.Sat) -> None:
        occupant = self.seats.setdefault(
            record.seat, Occupant(record.player, record.name, None, record.program)
        )
        occupant.left = occupant.stand_in = False
        self._people = None
        self.watchers.pop(record.player, None)
        self.host = self.host or occupant

    def _vacate(self, record: r.Vacated) -> None:
        occupant, self._people = self.seats[record.seat], None
        if record.why == "banned":
            self.banned.add(occupant.id)
            self.watchers.pop(occupant.id, None)
        if self.host is occupant:
            self.host = None
        if self.is_busy:
            occupant.left = True
            if self.prompts.open:
                self._settle_if_forfeited()
        else:
            del self.seats[record.seat]

    def _settle_if_forfeited(self) -> None:
        if not self.people() or sum(not each.left for each in self.lineup) < 2:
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
        self._withdraw_offers()
        self.material = self.materials[record.material] if record.material else ""
        self.match, step = self.game.deal(
            len(self.lineup), self.options, record.seed, record.rules_version, self.material
        )
        seats = [{"name": each.name, "bot": bool(each.bot) or each.program} for each in self.lineup]
        players, options = [each.id for each in self.lineup], self.options.model_dump()
        may_think = len(self.lineup) == 1 or any(each.bot for each in self.lineup)
        self.match_log = MatchLog(
            record, deal, self.game.name, options, seats, players, [] if may_think else None
        )
        self._settle_if_forfeited()
        self._follow(self.match, step)
        return step

    def _play(self, record: r.Played) -> Step:
        prompt = self.prompts.open.get(record.seat)
        if not (self.match and prompt and prompt.id == record.prompt):
            raise JournalMismatch("an action answers no open prompt")
        if record.action not in prompt.decision.legal:
            raise JournalMismatch("an action is not legal")
        step = self.match.apply(record.seat, record.action)
        self._drawn = step.drawn
        if record.by == "player":
            self.seats[record.seat].gives_up = False
            self.prompts.remember(prompt.id, record.action, self.seq)
        self.match_log.inputs.append(record)
        self._follow(self.match, step)
        return step

    def _give_up(self, record: r.GaveUp) -> Step:
        if not (self.match and self.prompts.open):
            raise JournalMismatch("there is no game to give up")
        step = self.match.give_up()
        self._withdraw_offers()
        self.match_log.inputs.append(record)
        self._follow(self.match, step)
        return step

    def _follow(self, match: Match, step: Step) -> None:
        if self.match_log.events is not None:
            self.match_log.events += step.events
        self.prompts.follow(match.decisions, self.match_log.players)
        if (winners := match.winners) is not None:
            self.match_log.is_settled = True
            self.finished[self.game.name] += 1
            self.wins.update((self.game.name, self.lineup[seat].id) for seat in winners)
            self.seats = {seat: each for seat, each in self.seats.items() if not each.left}
