"""A spectator's wish for a seat."""

from functools import partial

from furtif.client import Refused, Room
from furtif.terminal import entering, stakes
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import BaseScreen, GoTo
from furtif.terminal.widgets.commands import Command


class SeatRequest:
    """Joins the server's queue for a seat, or leaves it. On an older server, it asks again itself."""

    def __init__(self, screen: BaseScreen, room: Room, wants_seat: bool) -> None:
        self._screen, self._room, self._client = screen, room, screen.visit.client
        self._wants_seat = wants_seat

    @property
    def is_waiting(self) -> bool:
        is_queued = stakes.place_in_queue(self._room, self._client.player) is not None
        return self._room.seat is None and (is_queued or self._wants_seat)

    def command(self) -> Command:
        label, work = ("do.stay_watching", self._withdraw) if self.is_waiting else ("do.sit", self._ask)
        return self._screen.command("j", label, partial(self._screen.attempt, work))

    def follow(self) -> None:
        """To call whenever the room's seats may have changed."""
        info = self._room.info
        if any(seat.player == self._client.player for seat in info.seats):
            self._wants_seat = False
        has_queue = "watchers" in info.model_fields_set
        is_free = info.status != "playing" and len(info.seats) < info.max_seats
        if self._wants_seat and is_free and not has_queue:
            self._wants_seat = False
            self._screen.attempt(self._ask)

    async def _ask(self) -> None:
        self._wants_seat = (await entering.by_code(self._client, self._room.code)).wants_seat
        self._screen.redraw()

    async def _withdraw(self) -> None:
        """`watch` keeps a place in the queue, so the room must be left first."""
        with self._screen.leaving(self._room):
            await self._room.leave()
        try:
            self._screen.post_message(GoTo(Entry(await self._client.watch(self._room.code))))
        except Refused as refusal:
            self._screen.post_message(GoTo(None, [self._screen.words.failure(refusal)]))
