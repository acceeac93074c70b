from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from furtif.client import (
    Action,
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
from furtif.protocol.wire import STOPPING
from furtif.terminal import entering
from furtif.terminal.entering import Entry
from furtif.terminal.games import BOARDS
from furtif.terminal.games.interface import Board, BoardContext
from furtif.terminal.screens import status_line
from furtif.terminal.screens.base import AppContext, BaseScreen, GoTo
from furtif.terminal.screens.host_commands import HostCommands
from furtif.terminal.screens.replay import ReplayScreen
from furtif.terminal.widgets import ladder, proof, seats
from furtif.terminal.widgets.commands import Command, CommandBar
from furtif.terminal.widgets.dialogs import Item, Menu, Page, rules
from furtif.terminal.widgets.log import ScrollingLog
from furtif.terminal.words import GOLD, MUTED, RED, SeatNames, plain, seat_style

SMALLEST = (80, 24)


class RoomScreen(BaseScreen):
    """A room's screen: the game or the seats, the log and the chat, and what can be done now."""

    def __init__(self, visit: AppContext, entry: Entry) -> None:
        super().__init__(visit)
        self.room = entry.room
        self.story, self.chat = ScrollingLog("log"), ScrollingLog("chat")
        context = BoardContext(
            self.room, visit.words, self._act, self.attempt, self.redraw, lambda line: self.story.add([line])
        )
        self.boards = {game: make(context) for game, make in BOARDS.items()}
        self._entry = entry
        self._wants_seat = entry.wants_seat
        self._shows_seats = self._stopped = False
        self._status = self.room.info.status
        self._host_commands = HostCommands(self, self.room)
        self._input = Input(placeholder=visit.words("room.chat_hint"), max_length=MAX_CHAT, compact=True)
        self._question, self._clock = Static(id="question"), Static(id="clock")
        self._shown: tuple[Text, Text] | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield Static(id="seats")
        yield from (board.above for board in self.boards.values())
        with Horizontal(id="feeds"):
            yield self.story
            with Vertical(id="talk"):
                yield self.chat
                yield self._input
        yield Horizontal(self._question, self._clock, id="status")
        yield CommandBar("choices")
        yield from (board.below for board in self.boards.values())
        yield CommandBar("commands")

    def on_mount(self) -> None:
        words, talk = self.words, self.query_one("#talk")
        self.story.border_title, talk.border_title = words("room.log"), words("room.chat")
        talk.display = not self.visit.solo
        game = self.room.info.game
        self._note(f"{game}.intro" if game in self.boards else "room.unknown_game")
        if self._entry.was_seated:
            self._note("room.same_seat", name=self.visit.client.name)
        if self._wants_seat:
            self._note("room.will_sit")
        self.chat.add(map(_chat_line, self.room.chat))
        self.set_interval(0.05, self._tick)
        self._sit_if_possible()
        self.redraw()
        if self.board and not self.room.state.result:
            self.board.open()

    def on_resize(self) -> None:
        self.redraw()

    @property
    def board(self) -> Board | None:
        """The game's board, while it is what the screen shows."""
        view = self.room.state.view
        return self.boards.get(view.game) if view and not self._shows_seats else None

    def take(self, update: Update) -> None:
        if not self.is_running:
            return
        if getattr(update, "room", self.room.code) != self.room.code:
            if isinstance(update, State) and update.prompt and update.events:
                self._note("room.elsewhere", code=update.room)
            return
        match update:
            case Left():
                why = None if update.why == "left" else self.words.say(f"left.{update.why}")
                self.post_message(GoTo(None, why))
            case State() if update.view and update.events and update.view.game in self.boards:
                self._shows_seats = self._shows_seats and not update.prompt
                self.story.add(self.boards[update.view.game].narrate(update))
                if update.result and self.room.check:
                    self.story.add([proof.verdict(self.words, self.room.check)])
                if update.result and self.room.info.options.get("rated"):
                    self.attempt(self._tell_rating)
            case Committed(timeout=True):
                cast = SeatNames(self.words, self.room.info.lineup, self.room.seat)
                self.story.add([cast.does("room.timeout", update.seat, GOLD)])
            case RoomInfo():
                self._shows_seats = self._shows_seats and update.status == self._status
                self._status = update.status
                for notice in update.notices:
                    self._note(f"notice.{notice.what}", name=plain(notice.name, "bold"))
                self._sit_if_possible()
                # Its state comes right behind it, and the two must be drawn together.
                self.call_later(self.redraw)
                return
            case ConnectionChange():
                self._stopped = update.reason == STOPPING
            case ChatLine():
                self.chat.add([_chat_line(update)])
        self.redraw()

    def show_error(self, why: Text) -> None:
        self.story.add([Text.assemble(why, style=f"bold {RED}")])
        self.redraw()

    def _note(self, key: str, **values: object) -> None:
        if key in self.words.catalogue:
            self.story.add([self.words.say(key, None, MUTED, **values)])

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
            link = None if self.visit.solo else self.visit.client.invitation(room)
            overview.update(seats.overview(words, room, link, self.visit.client.games.get(room.info.game)))
        facts = [words.game(room.info.game)]
        facts += [] if self.visit.solo else [plain(room.code, "bold")]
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
        words, room = self.words, self.room
        if self.visit.client.online:
            shown = status_line.situation(words, room, self.board), status_line.clock(words, room)
        else:
            shown = words.say("room.offline", "stopped" if self._stopped else None, f"bold {RED}"), Text()
        if shown != self._shown:
            self._shown = shown
            self._question.update(shown[0])
            self._clock.update(shown[1])

    def _choices(self) -> tuple[Text | None, list[Command]]:
        room, command = self.room, self.command
        if room.seat is None:
            return None, [command("j", "do.stay_watching" if self._wants_seat else "do.sit", self._want_seat)]
        if room.state.paused:
            return None, [command("p", "do.resume", partial(self.attempt, room.resume), True)]
        me = next((seat for seat in room.info.seats if seat.seat == room.seat), None)
        if me and me.stand_in:
            join = partial(self.visit.client.join, room.code)
            return None, [command("j", "do.sit", partial(self.attempt, join), True)]
        if self.board and room.prompt:
            return self.board.choices(room.prompt)
        hosting = self._host_commands.commands()
        if self.board and not room.state.result:
            somebody_is_away = any(not seat.online and not seat.stand_in for seat in room.info.seats)
            return None, hosting if somebody_is_away else []
        if room.info.status == "over" and (self.board or not room.is_host) and me and not me.ready:
            rematch = command("r", "do.rematch", partial(self.attempt, room.rematch), True)
            another = command("n", "match.another", partial(self.attempt, self._find_another))
            others = [another] if room.info.quick_match else [each for each in hosting if each.key != "s"]
            return None, [rematch, *others]
        return None, hosting

    def _commands(self) -> list[Command]:
        room, command = self.room, self.command
        if self._input.has_focus:
            return [command("enter", "do.send", None), command("escape", "do.back_to_game", self._input.blur)]
        playing = room.seat is not None and room.info.status == "playing"
        can_pause = playing and not (room.state.paused or room.info.options.get("rated"))
        shown = room.state.proof if self.board else None
        offered = [
            (shown, command("w", "do.replay", partial(self.attempt, self._show_replay))),
            (shown and room.check, command("d", "do.deal", self._show_deal)),
            (not shown, command("question_mark", "do.rules", self._show_rules)),
            (not self.visit.solo, command("t", "do.chat", self._input.focus)),
            (can_pause and not self.visit.solo, command("p", "do.pause", partial(self.attempt, room.pause))),
            (room.state.view, command("m", "do.table" if self._shows_seats else "do.room", self._flip)),
            (True, command("escape", "do.quit" if self.visit.solo else "do.leave", self._ask_to_leave)),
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
        if super().press(key) or (self.board and self.board.press(key)):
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

    def _show_rules(self) -> None:
        self.app.push_screen(rules(self.words, self.room.info.game))

    async def _tell_rating(self) -> None:
        ratings = await self.visit.client.ladder(self.room.info.game)
        self.story.add(ladder.outcome(self.words, ratings, self.visit.client.player))

    async def _find_another(self) -> None:
        entry = await entering.quick_match(self.visit.client, self.room.info.game)
        self._stop_listening()  # or leaving this room would lead to the lobby
        self._stop_listening = lambda: None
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

    def _want_seat(self) -> None:
        self._wants_seat = not self._wants_seat
        if self._wants_seat and not self._sit_if_possible():
            self._note("room.will_sit")
        self.redraw()

    def _sit_if_possible(self) -> bool:
        async def sit() -> None:
            try:
                await self.visit.client.join(self.room.code)
            except Refused as refusal:
                self._wants_seat = refusal.code in ("room_full", "in_progress")
                if not self._wants_seat:
                    raise

        info, me = self.room.info, self.visit.client.player
        free = info.status != "playing" and len(info.seats) < info.max_seats
        possible = self._wants_seat and (free or any(seat.player == me for seat in info.seats))
        if possible:
            self._wants_seat = False
            self.attempt(sit)
        return possible

    def _ask_to_leave(self) -> None:
        say, room = partial(self.words.say, "ask.leave"), self.room
        playing = room.seat is not None and room.info.status == "playing"
        items: list[Item] = [
            (say("stay"), None),
            (say("playing" if playing else "lobby"), partial(self.attempt, room.leave)),
            (self.words.say("do.quit") if room.seat is None else say("quit"), self.app.exit),
        ]
        if playing:
            items.insert(1, (say("later"), partial(self.post_message, GoTo(None))))
        if self.visit.solo:
            items = [(say("solo"), self.app.exit), items[0]]
        self.app.push_screen(Menu(self.words, say(), items))


def _chat_line(line: ChatLine) -> Text:
    return Text.assemble(plain(line.name, seat_style(line.seat)), (" › ", MUTED), plain(line.text))
