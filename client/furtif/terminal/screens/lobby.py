from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from furtif.client import Broadcast, Left, PublicRoom, Room, Update
from furtif.terminal import entering, stakes
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext, AskWhomToChallenge, BaseScreen, GoTo, Quit
from furtif.terminal.screens.carrying import show_carrying
from furtif.terminal.screens.history import show_history
from furtif.terminal.screens.leaving import Leaving
from furtif.terminal.widgets import absence, ladder
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import CommandBar
from furtif.terminal.widgets.dialogs import InputDialog, Item, Menu, rules
from furtif.terminal.words import GOLD, MUTED, RED, dotted, fit, fit_name, plain

MOST_SHOWN = 100
_MOST_NEWS = 5


class LobbyScreen(BaseScreen):
    """The lobby: your rooms, the public ones, and the ways to open or find one."""

    def __init__(self, visit: AppContext, news: Sequence[Text] = ()) -> None:
        super().__init__(visit)
        self._news, self._error = list(news), Text()
        self._shown: Text | None = None
        self._codes: list[str] = []
        self._entering = False

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield Static(id="welcome")
        yield Choices(id="rooms")
        yield Static(self.words.say("lobby.empty"), id="empty")
        yield Static(id="news")
        yield CommandBar("choices")
        yield CommandBar("commands")

    def on_mount(self) -> None:
        self.redraw()
        self.attempt(self._follow)
        self.set_interval(0.2, self._show_news)
        if (hosting := self.visit.hosting) and hosting.needs_a_room:
            hosting.needs_a_room = False
            self._ask_game(lambda game: self._enter(partial(self._create, game, False)))

    async def _follow(self) -> None:
        await self.visit.client.lobby()
        self.redraw()

    def take(self, update: Update) -> None:
        if not self.is_running:
            return
        if isinstance(update, Left) and (why := absence.put_out(self.words, self.visit.client, update)):
            self._news = [*(line for line in self._news if update.room not in line.plain), why]
        elif isinstance(update, Broadcast):
            self._news.append(self.line_of(update))
        self.redraw()

    def show_error(self, why: Text) -> None:
        self._error = why
        self.redraw()

    def _show_news(self) -> None:
        """Countdowns come first, since the lines may not all fit."""
        words, client = self.words, self.visit.client
        at_stake = stakes.rooms_at_stake(client)
        others = [room for room in client.rooms.values() if room not in at_stake]
        error = self._error if client.online else words.say("room.offline")
        lines = [
            *(absence.news_of(words, room) for room in at_stake),
            Text.assemble(error, style=f"bold {RED}"),
            *([hosting.trouble, hosting.carrier] if (hosting := self.visit.hosting) else []),
            *self._news[-_MOST_NEWS:],
            *(absence.news_of(words, room) for room in others),
        ]
        distinct = {line.plain: line for line in lines if line}
        if (shown := Text("\n").join(distinct.values())) != self._shown:
            self._shown = shown
            self.query_one("#news", Static).update(shown)

    def redraw(self) -> None:
        words, client = self.words, self.visit.client
        self._list_rooms()
        self.query_one("#title", Static).update(self.title_of(words.say("lobby.title")))
        welcome = words.say("lobby.welcome", name=plain(client.name, "bold"))
        self.query_one("#welcome", Static).update(welcome)
        self._show_news()
        self._show_commands()

    def on_option_list_option_highlighted(self) -> None:
        self._show_commands()

    def _show_commands(self) -> None:
        words, client, command = self.words, self.visit.client, self.command
        choices = [command("enter", "do.join", self._join, True), command("w", "do.watch", self._watch)]
        if (room := client.rooms.get(self._chosen() or "")) and stakes.stake(room) == "kept":
            choices[1] = command("d", "do.delete", Leaving(self, room).ask_to_delete)
        rated = [
            command("m", "do.quick_match", partial(self._enter, partial(entering.quick_match, client))),
            command("l", "ladder.title", partial(self.attempt, self._show_ladder)),
            command("h", "history.short", partial(self.attempt, partial(show_history, self))),
            command("i", "carry.short", partial(show_carrying, self)),
        ]
        self.query_one("#choices", CommandBar).show(words, [*(choices if self._codes else []), *rated])
        commands = [
            command("n", "do.create", partial(self._ask_game, self._ask_public)),
            command("c", "do.code", self._ask_code),
            command("b", "do.play_alone", partial(self._ask_game, self._practise)),
            command("question_mark", "do.rules", partial(self._ask_game, self._show_rules)),
            command("q", "do.quit", partial(self.post_message, Quit())),
        ]
        self.query_one("#commands", CommandBar).show(words, commands)

    def _list_rooms(self) -> None:
        client, rooms = self.visit.client, self.query_one(OptionList)
        chosen = self._chosen()
        mine = {code: _entry_of(room) for code, room in client.rooms.items()}
        public = (entry for code, entry in reversed(client.public_rooms.items()) if code not in mine)
        entries = [*mine.values(), *public][:MOST_SHOWN]
        self._codes = [entry.room for entry in entries]
        rooms.set_options(self._row(entry, entry.room in mine) for entry in entries)
        rooms.display, self.query_one("#empty").display = bool(entries), not entries
        if entries:
            rooms.highlighted = self._codes.index(chosen) if chosen in self._codes else 0
            self.set_focus(rooms)

    def _row(self, entry: PublicRoom, mine: bool) -> Text:
        words = self.words
        bots = words.counted("lobby.bots", entry.bots) if entry.bots else ""
        return Text.assemble(
            fit(plain(entry.room, f"bold {GOLD}"), 8),
            fit(words.game(entry.game), 11),
            fit_name(plain(entry.host), 18),
            f" {entry.players}/{entry.max_seats}  ",
            fit(words.say(f"status.{entry.status}", style=MUTED), 19),
            words("lobby.yours", entry.status) if mine else bots,
        )

    def _chosen(self) -> str | None:
        index = self.query_one(OptionList).highlighted
        return None if index is None else self._codes[index]

    def on_option_list_option_selected(self) -> None:
        self._join()

    def _join(self) -> None:
        self._enter_code(self._chosen())

    def _watch(self) -> None:
        self._enter_code(self._chosen(), watch=True)

    def _enter_code(self, code: str | None, watch: bool = False) -> None:
        self._enter(partial(entering.by_code, self.visit.client, code, watch))

    def _ask_code(self) -> None:
        self.app.push_screen(InputDialog(self.words, self.words.say("lobby.ask_code"), self._enter_code))

    def _ask_game(self, then: Callable[[str], None]) -> None:
        words = self.words
        items: list[Item] = [
            (dotted([words.game(game), words.named(f"game.{game}.pitch", "")]), partial(then, game))
            for game in self.visit.client.games
        ]
        self.app.push_screen(Menu(words, words.say("lobby.ask_game"), items))

    async def _show_ladder(self) -> None:
        client, challenge = self.visit.client, partial(self.post_message, AskWhomToChallenge())
        self.app.push_screen(
            ladder.LadderPage(self.words, client, await client.ladder(follow=True), challenge)
        )

    def _show_rules(self, game: str) -> None:
        self.app.push_screen(rules(self.words, game))

    def _practise(self, game: str) -> None:
        self._enter(partial(entering.deal, self.visit.client, entering.Practice(game)))

    async def _create(self, game: str, public: bool) -> Entry:
        return Entry(await self.visit.client.create(game, public=public))

    def _ask_public(self, game: str) -> None:
        items: list[Item] = [
            (self.words.say(key), partial(self._enter, partial(self._create, game, public)))
            for key, public in (("lobby.public", True), ("lobby.private", False))
        ]
        self.app.push_screen(Menu(self.words, self.words.say("lobby.ask_public"), items))

    def _enter(self, way: Callable[[], Awaitable[Entry]]) -> None:
        async def enter() -> None:
            try:
                entry = await way()
                await self.visit.client.lobby(follow=False)
                freed = await entering.leave_the_others(self.visit.client, entry)
            except BaseException:
                self._entering = False
                raise
            news = [self.words.say("gone.free", style=MUTED, code=code) for code in freed]
            self.post_message(GoTo(entry._replace(was_seated=False), news))

        if not self._entering:
            self._entering = True
            self.attempt(enter)


def _entry_of(room: Room) -> PublicRoom:
    info = room.info
    host = next((seat.name for seat in info.seats if seat.seat == info.host), "")
    return PublicRoom(
        room=room.code,
        game=info.game,
        status=info.status,
        host=host,
        players=len(info.seats),
        max_seats=info.max_seats,
    )
