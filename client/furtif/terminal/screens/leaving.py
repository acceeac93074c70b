"""The ways out of a room. Each says what follows, and one that costs something is confirmed."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from furtif.client import Room
from furtif.terminal import stakes
from furtif.terminal.screens.base import BackToMenu, BaseScreen, GoTo, Quit
from furtif.terminal.widgets import absence
from furtif.terminal.widgets.dialogs import Confirmation, ExplainedItem, ExplainedMenu

_COSTS_NOTHING = ("free", "kept", "watching")


class Leaving:
    """Leaves one room, steps away from it, or deletes its adventure."""

    def __init__(self, screen: BaseScreen, room: Room) -> None:
        self._screen, self._room = screen, room
        self._words, self._client = screen.words, screen.visit.client

    def ask(self) -> None:
        say, stake = self._words.say, self._stake()
        if_left, if_away = say(f"leaving.{stake}"), self._if_away()
        is_seated, quit_ = self._room.seat is not None, partial(self._screen.post_message, Quit())
        stay = ExplainedItem(say("ask.leave.stay"), None, if_left)
        if self._screen.visit.solo:
            is_saved = self._room.info.status == "playing"
            label, effect = (
                (say("ask.leave.solo"), say("going.solo")) if is_saved else (say("do.quit"), Text())
            )
            items = [ExplainedItem(label, quit_, effect), stay._replace(effect=Text())]
            if self._screen.visit.has_menu:
                back = partial(self._screen.post_message, BackToMenu())
                items.insert(1, ExplainedItem(say("start.back"), back, effect))
        else:
            items = [stay, ExplainedItem(say("ask.leave.lobby"), self._ask_to_leave, if_left)]
            if is_seated and stake != "kept":
                items.append(ExplainedItem(say("ask.leave.away"), self._ask_to_step_away, if_away))
            keeps_seat = is_seated and stake not in stakes.RATED_STAKES
            items.append(ExplainedItem(say("ask.leave.quit" if keeps_seat else "do.quit"), quit_, if_away))
        if stake == "kept":
            items.append(ExplainedItem(say("going.delete"), self.ask_to_delete, self._if_deleted()))
        self._screen.app.push_screen(ExplainedMenu(self._words, say("ask.leave"), items))

    def ask_to_delete(self) -> None:
        delete = partial(self._screen.attempt, self._delete)
        self._confirm(self._if_deleted(), "going.keep", "going.delete", delete)

    def _stake(self) -> str:
        is_queued = stakes.place_in_queue(self._room, self._client.player)
        return "queued" if is_queued else stakes.stake(self._room)

    def _if_away(self) -> Text:
        return absence.if_away(self._words, self._room, self._client.player)

    def _if_deleted(self) -> Text:
        is_shared = any(seat.player not in (None, self._client.player) for seat in self._room.info.seats)
        return self._words.say("leaving.delete", "shared" if is_shared else None)

    def _confirm(self, warning: Text, no: str, yes: str, then: Callable[[], object]) -> None:
        say = self._words.say
        self._screen.app.push_screen(Confirmation(self._words, warning, say(no), say(yes), then))

    def _ask_to_leave(self, accepted: str | None = None) -> None:
        """The game goes on behind a dialog, so a cost that has changed meanwhile is asked about again."""
        stake = self._stake()
        if stake == "kept":
            # To the table it is the same as being away, and this way the lobby still lists the adventure.
            self._screen.post_message(GoTo(None, [self._gone("kept")]))
        elif stake == accepted or stake in _COSTS_NOTHING:
            self._screen.attempt(partial(self._leave, stake))
        else:
            warning, again = self._words.say(f"leaving.{stake}"), partial(self._ask_to_leave, stake)
            self._confirm(warning, "ask.leave.stay", "do.leave", again)

    def _ask_to_step_away(self) -> None:
        if self._stake() in stakes.RATED_STAKES:
            # The lobby shows the countdown.
            go = partial(self._screen.post_message, GoTo(None))
            self._confirm(self._if_away(), "ask.leave.stay", "going.go", go)
        else:
            self._screen.post_message(GoTo(None, [absence.in_room(self._room, self._if_away())]))

    async def _leave(self, stake: str) -> None:
        with self._screen.leaving(self._room):
            await self._room.leave()
        self._screen.post_message(GoTo(None, [self._gone(stake)]))

    async def _delete(self) -> None:
        with self._screen.leaving(self._room):
            await self._room.leave(delete=True)
        said = [self._gone("deleted")]
        self._screen.post_message(Quit(said) if self._screen.visit.solo else GoTo(None, said))

    def _gone(self, stake: str) -> Text:
        outcome = "free" if stake in ("watching", "queued") else stake
        return self._words.say(f"gone.{outcome}", code=self._room.code)
