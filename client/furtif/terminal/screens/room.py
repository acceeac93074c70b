import time
from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from furtif.client import (
    Action,
    Broadcast,
    ChatLine,
    Committed,
    ConnectionChange,
    Left,
    Prompt,
    Refused,
    RoomInfo,
    State,
    Update,
)
from furtif.protocol.limits import MAX_CHAT
from furtif.protocol.wire import STOPPING, TimedOut
from furtif.terminal import entering, stakes
from furtif.terminal.entering import Entry
from furtif.terminal.games import BOARDS
from furtif.terminal.games.interface import Board, BoardContext
from furtif.terminal.screens import status_line
from furtif.terminal.screens.base import AppContext, BaseScreen, GoTo
from furtif.terminal.screens.bell import TurnBell
from furtif.terminal.screens.chat import ChatLog
from furtif.terminal.screens.claims import Claims
from furtif.terminal.screens.coach import Coach
from furtif.terminal.screens.game_log import GameLog
from furtif.terminal.screens.host_commands import HostCommands
from furtif.terminal.screens.leaving import Leaving
from furtif.terminal.screens.replay import ReplayScreen
from furtif.terminal.screens.seat_request import SeatRequest
from furtif.terminal.screens.tunnel_news import TunnelNews
from furtif.terminal.widgets import absence, endings, ladder, proof, seats
from furtif.terminal.widgets.commands import Command, CommandBar
from furtif.terminal.widgets.dialogs import Page, rules
from furtif.terminal.widgets.invitation import InvitationScreen
from furtif.terminal.words import GOLD, MUTED, RED, SeatNames, plain

SMALLEST = (80, 24)
_BROADCAST_SECONDS = 60


class RoomScreen(BaseScreen):
    """A room's screen: the game or the seats, the log and the chat, and what can be done now."""

    def __init__(self, visit: AppContext, entry: Entry, news: Sequence[Text] = ()) -> None:
        super().__init__(visit)
        self.room = entry.room
        self.story, self.chat = GameLog(visit.words, self.room, self._game_board), ChatLog(visit, self.room)
        context = BoardContext(self.room, visit.words, self._act, self.attempt, self.redraw, self.story.note)
        self.boards = {game: make(context) for game, make in BOARDS.items()}
        self._entry, self._news = entry, news
        self._seat_request = SeatRequest(self, self.room, entry.wants_seat)
        self._concluded: str | None = None
        """The digest of the last game whose outcome is in the log."""
        self._shows_seats = self._stopped = False
        self._status = self.room.info.status
        self._host_commands, self._claims = HostCommands(self, self.room), Claims(self, self.room)
        self._input = Input(placeholder=visit.words("room.chat_hint"), max_length=MAX_CHAT, compact=True)
        self._question, self._clock = Static(id="question"), Static(id="clock")
        self._shown: tuple[Text, Text, Text] | None = None
        self._alert = Static(id="alert")
        self._broadcast = Text()
        """The operator's last words. They stay in the alert line for a while, since the log moves on."""
        self._broadcast_until = 0.0
        self._tunnel_news = TunnelNews(visit)
        self._coach, self._bell = Coach(visit.words, self.room), TurnBell(self.room)

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield Static(id="seats")
        yield from (board.above for board in self.boards.values())
        with Horizontal(id="feeds"):
            yield self.story
            with Vertical(id="talk"):
                yield self.chat
                yield self._input
        yield self._coach
        yield self._alert
        yield Horizontal(self._question, self._clock, id="status")
        yield CommandBar("choices")
        yield from (board.below for board in self.boards.values())
        yield CommandBar("commands")

    def on_mount(self) -> None:
        if self.room.left:  # while the screen was opening
            self.post_message(GoTo(None, [self.words.say("error.not_in_room")]))
        words, talk = self.words, self.query_one("#talk")
        self.story.border_title, talk.border_title = words("room.log"), words("room.chat")
        talk.display = not self.visit.solo
        game = self.room.info.game
        intro = f"{game}.intro" if game in self.boards else "room.unknown_game"
        if intro in words.catalogue and not entering.is_lesson(self.room):
            self.story.introduce(words.say(intro, style=MUTED))
        if self._entry.was_seated:
            self._note("room.same_seat", name=self.visit.client.name)
        if self._seat_request.is_waiting:
            self._note("room.will_sit")
        self.story.note(*self._news)
        for other in stakes.rooms_at_stake(self.visit.client):
            if other is not self.room:
                self.story.note(absence.in_room(other, words.say(f"going.{stakes.stake(other)}", style=RED)))
        self.chat.refill()
        self.set_interval(0.05, self._tick)
        self._seat_request.follow()
        self.attempt(partial(self._catch_up, is_fresh=not self.room.state.result))
        self.redraw()
        if self.board and not (self.room.state.result or self._claims.alert()):  # its page would cover that
            self.board.open()

    def on_resize(self) -> None:
        self.redraw()

    @property
    def board(self) -> Board | None:
        """The game's board, while it is what the screen shows."""
        return None if self._shows_seats else self._game_board()

    def _game_board(self) -> Board | None:
        view = self.room.state.view
        return self.boards.get(view.game) if view else None

    def take(self, update: Update) -> None:
        if not self.is_running:
            return
        if getattr(update, "room", self.room.code) != self.room.code:
            self._take_from_elsewhere(update)
            return
        if self._bell.is_due(update) and self.visit.preferences.bell:
            self.app.bell()
        match update:
            case Left() if self.room not in self._rooms_left:
                why = absence.put_out(self.words, self.visit.client, update)
                self.post_message(GoTo(None, [why or self.words.say("gone.free", code=update.room)]))
            case State() if update.events and (board := self._game_board()):
                self._shows_seats = self._shows_seats and not update.prompt
                self.story.tell(update.seq, update.events)
                board.announce(update.events)
                self._conclude(is_fresh=True)
            case Committed(timeout=True):
                self.story.tell(update.seq, [TimedOut(type="timeout", seat=update.seat)])
            case RoomInfo():
                self._shows_seats = self._shows_seats and update.status == self._status
                self._status = update.status
                self._tell_notices(update)
                self._seat_request.follow()
                # Its state comes right behind it, and the two must be drawn together.
                self.call_later(self.redraw)
                return
            case ConnectionChange():
                self._stopped = update.reason == STOPPING
                if update.status == "online":
                    self.attempt(partial(self._catch_up, is_fresh=True))
            case ChatLine():
                self.chat.take(update)
            case Broadcast():
                self._broadcast = self.line_of(update)
                self._broadcast_until = time.monotonic() + _BROADCAST_SECONDS
                self.story.note(self._broadcast)
        self.redraw()

    def _take_from_elsewhere(self, update: Update) -> None:
        client = self.visit.client
        if isinstance(update, Left) and (why := absence.put_out(self.words, client, update)):
            self.story.note(why)
        elif isinstance(update, State) and update.events and (room := client.rooms.get(update.room)):
            if update.prompt:
                self._note("room.elsewhere", code=update.room)
            elif any(event.type in ("forfeit", "called_off") for event in update.events):
                self.story.note(*filter(None, [absence.news_of(self.words, room)]))

    def _tell_notices(self, info: RoomInfo) -> None:
        for notice in info.notices:
            what = "agreed" if notice.what == "ready" and info.status == "waiting" else notice.what
            if what != "forfeited":  # its event follows, and says why
                self._note(f"notice.{what}", name=plain(notice.name, "bold"))

    async def _catch_up(self, is_fresh: bool) -> None:
        await self.story.catch_up()
        self._conclude(is_fresh)

    def _conclude(self, is_fresh: bool) -> None:
        """Logs a finished game's outcome, once. It `is_fresh` if it ended while this screen was open."""
        words, room, state = self.words, self.room, self.room.state
        if not (state.result and state.proof and state.view) or state.proof.digest == self._concluded:
            return
        self._concluded = state.proof.digest
        cast = SeatNames(words, room.info.lineup, room.seat)
        if state.result.forfeits and (verdict := endings.verdict(words, cast, state.result)):
            self.story.note(verdict)
        if room.check and not entering.is_lesson(room):
            self.story.note(proof.verdict(words, room.check))
        if room.is_rated and room.seat is not None:
            self.attempt(partial(self._tell_rating, is_fresh))
        elif room.info.options.get("rated") and not (room.is_rated or state.result.called_off):
            self._note("room.unrated")

    def show_error(self, why: Text) -> None:
        self.story.note(Text.assemble(why, style=f"bold {RED}"))
        self.redraw()

    def _note(self, key: str, **values: object) -> None:
        if key in self.words.catalogue:
            self.story.note(self.words.say(key, None, MUTED, **values))

    def redraw(self) -> None:
        if self.room.left or not self.is_running:
            return
        words, room, board = self.words, self.room, self.board
        for each in self.boards.values():
            each.above.display = each.below.display = each is board
        overview = self.query_one("#seats", Static)
        overview.display = board is None
        if board:
            board.redraw()
        else:
            overview.update(seats.overview(words, room, self.visit.client, self.visit.solo))
        self._coach.redraw(at_the_table=board is not None)
        facts = [words.game(room.info.game)]
        facts += [] if self.visit.solo else [plain(room.code, "bold")]
        facts += [words.say("room.rated", style=GOLD)] if room.is_rated and board else []
        facts += board.facts() if board else []
        if room.info.spectators:
            facts.append(words.counted("room.spectators", room.info.spectators, MUTED))
        if self.app.size.width < SMALLEST[0] or self.app.size.height < SMALLEST[1]:
            facts.insert(0, words.say("room.small", style=f"bold {RED}"))
        self.query_one("#title", Static).update(self.title_of(*facts))
        hint, choices = self._choices()
        self.query_one("#choices", CommandBar).show(words, choices, hint)
        self.query_one("#commands", CommandBar).show(words, self._commands())
        self._tick()

    def _tick(self) -> None:
        words, room, client = self.words, self.room, self.visit.client
        if news := self._tunnel_news.fresh(is_at_table=self.board is not None):
            self.story.note(*news)
        if client.online:
            is_waiting = self._seat_request.is_waiting
            alert = self._claims.alert() or status_line.alert(words, room, client.player, is_waiting)
            if not alert and time.monotonic() < self._broadcast_until:
                alert = self._broadcast
            shown = status_line.situation(words, room, self.board), status_line.clock(words, room), alert
        else:
            offline = words.say("room.offline", "stopped" if self._stopped else None, f"bold {RED}")
            is_at_stake = stakes.stake(room) in stakes.RATED_STAKES and not self._stopped
            shown = offline, Text(), words.say("away.offline", style=RED) if is_at_stake else Text()
        if shown != self._shown:
            self._shown = shown
            self._question.update(shown[0])
            self._clock.update(shown[1])
            self._alert.update(shown[2])
            self._alert.display = bool(shown[2])

    def _choices(self) -> tuple[Text | None, list[Command]]:
        room, command = self.room, self.command
        if room.seat is None:
            return None, [self._seat_request.command()]
        if room.state.paused:
            return None, [command("p", "do.resume", partial(self.attempt, room.resume), True)]
        me = stakes.own_seat(room)
        if seats.must_agree(room):
            return None, [command("a", "do.agree", partial(self.attempt, room.rematch), True)]
        if me and me.stand_in and not me.forfeited:
            join = partial(self.visit.client.join, room.code)
            return None, [command("j", "do.sit", partial(self.attempt, join), True)]
        if self.board and room.prompt:
            return self.board.choices(room.prompt)
        hosting = self._host_commands.commands()
        if self.board and not room.state.result:
            somebody_is_away = any(not seat.online and not seat.stand_in for seat in room.info.seats)
            return None, hosting if somebody_is_away else []
        if self.board and entering.is_lesson(room) and room.is_practice:
            return None, [command("n", "lesson.real", partial(self.attempt, self._play_for_real), True)]
        another = command("n", "match.another", partial(self.attempt, self._find_another))
        if room.info.status == "over" and (self.board or not room.is_host) and me and not me.ready:
            rematch = command("r", "do.rematch", partial(self.attempt, room.rematch), True)
            others = [another] if room.info.quick_match else [each for each in hosting if each.key != "s"]
            return None, [rematch, *others] if len(room.info.seats) >= room.info.min_seats else others
        if room.info.status == "over" and room.info.quick_match:
            return None, [another, *hosting]
        return None, hosting

    def _commands(self) -> list[Command]:
        room, command = self.room, self.command
        if self._input.has_focus:
            return [command("enter", "do.send", None), command("escape", "do.back_to_game", self._input.blur)]
        playing = room.seat is not None and room.info.status == "playing"
        can_pause = playing and not (room.state.paused or room.is_rated)
        shown = room.state.proof if self.board else None
        leave = Leaving(self, room).ask
        bell = self.words("value.yes" if self.visit.preferences.bell else "value.no")
        offered = [
            (shown, command("w", "do.replay", partial(self.attempt, self._show_replay))),
            (shown and room.check and not entering.is_lesson(room), command("d", "do.deal", self._show_deal)),
            (not shown, command("question_mark", "do.rules", self._show_rules)),
            (not self.visit.solo, command("t", "do.chat", self._input.focus)),
            (not self.board and not self.visit.solo, command("i", "do.invite", self._show_invitation)),
            (not self.board and self.chat.others(), command("u", "do.mute", self.chat.ask_whom_to_mute)),
            (can_pause and not self.visit.solo, command("p", "do.pause", partial(self.attempt, room.pause))),
            (not self.board, Command("c", self.words.say("bell.switch", state=bell), self._switch_bell)),
            (room.state.view, command("m", "do.table" if self._shows_seats else "do.room", self._flip)),
            (True, command("escape", "do.quit" if self.visit.solo else "do.leave", leave)),
        ]
        commands = [each for possible, each in offered if possible]
        return [*(self.board.commands() if self.board else []), *commands]

    def on_key(self, event: events.Key) -> None:
        # Keys typed in one burst with `t` were already on their way here when the chat took the focus.
        if self.focused is self._input and event.is_printable and event.character:
            event.prevent_default()
            self._input.insert_text_at_cursor(event.character)

    def press(self, key: str) -> bool:
        """While the chat has the focus, no key reaches the game."""
        if self.focused is self._input:
            if key == "escape":
                self._input.blur()
            return key == "escape"
        if key == "t" and not self.visit.solo:
            # At once, not through the message queue: the keys that follow belong to the chat.
            self.set_focus(self._input)
            return True
        if key == "plus" and (self._claims.alert() or self.room.seat is None):
            self._claims.open()
            return True
        if super().press(key) or (self.board and self.board.press(key)):
            return True
        if key == "u":  # at the table too, whose bar has no space to show it
            self.chat.ask_whom_to_mute()
            return True
        if key == "c":  # likewise
            self._switch_bell()
            return True
        if key in ("pageup", "pagedown", "up", "down"):
            lines = self.story.size.height if key.startswith("page") else 1
            self.story.scroll_relative(y=-lines if key.endswith("up") else lines, animate=False)
            return True
        return False

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        if not text:
            self._input.blur()
            return
        self._input.clear()

        async def say() -> None:
            try:
                await self.room.say(text)
            except Exception:
                self._input.value = self._input.value or text
                raise

        self.attempt(say)

    def on_descendant_focus(self) -> None:
        self.redraw()

    on_descendant_blur = on_descendant_focus

    def _act(self, action: Action, prompt: Prompt) -> None:
        async def act() -> None:
            self.call_later(self.redraw)
            try:
                await self.room.act(action, prompt)
            except Refused as refusal:
                # The log already says who won a race.
                if not (prompt.race and refusal.code == "stale_prompt"):
                    raise

        self.attempt(act)

    def _flip(self) -> None:
        self._shows_seats = not self._shows_seats
        self.redraw()

    def _switch_bell(self) -> None:
        preferences = self.visit.preferences
        preferences.change("bell", not preferences.bell)
        self._note("bell.on" if preferences.bell else "bell.off")
        self.redraw()

    def _show_invitation(self) -> None:
        self.app.push_screen(InvitationScreen(self.words, self.visit.client, self.room))

    def _show_rules(self) -> None:
        self.app.push_screen(rules(self.words, self.room.info.game, self.room.info.options))

    async def _play_for_real(self) -> None:
        """In another room, so that the lesson is not in its score."""
        if self.room in self._rooms_left:
            return
        begin = entering.practise if self.visit.solo else entering.deal
        with self.leaving(self.room):
            entry = await begin(self.visit.client, self.visit.preferences.duel())
            await self.room.leave()
        self.post_message(GoTo(entry))

    async def _tell_rating(self, is_fresh: bool) -> None:
        ratings = await self.visit.client.ladder(self.room.info.game)
        won = bool((result := self.room.state.result) and self.room.seat in result.winners)
        self.story.note(*ladder.outcome(self.words, ratings, self.visit.client.player, is_fresh, won))

    async def _find_another(self) -> None:
        entry = await entering.quick_match(self.visit.client, self.room.info.game)
        with self.leaving(self.room):
            await entering.leave_the_others(self.visit.client, entry)
        self.post_message(GoTo(entry))

    async def _show_replay(self) -> None:
        if shown := self.room.state.proof:
            replay = await self.visit.client.replay(shown.digest)
            frames = await replay.frames()
            if self.is_active and self.room.state.proof:
                self.app.push_screen(ReplayScreen(self.visit, replay, frames, over_a_room=True))

    def _show_deal(self) -> None:
        if (shown := self.room.state.proof) and (check := self.room.check):
            link = None if self.visit.solo else self.visit.client.replay_link(shown.digest)
            text = proof.details(self.words, check, shown, link)
            self.app.push_screen(Page(self.words, proof.verdict(self.words, check), text))
