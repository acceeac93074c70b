"""Asking for one's seat under a new identity, and the host's answer."""

from functools import partial
from typing import Any

from rich.text import Text

from furtif.client import ClaimableSeat, Room
from furtif.protocol.messages import SeatClaim
from furtif.terminal.screens.base import BaseScreen
from furtif.terminal.widgets.dialogs import Item, Menu
from furtif.terminal.words import GOLD, plain


class Claims:
    """What the key `+` does in a room, and the line that says so."""

    def __init__(self, screen: BaseScreen, room: Room) -> None:
        self._screen, self._room, self._client = screen, room, screen.visit.client

    def alert(self) -> Text | None:
        room, say = self._room, partial(self._screen.words.say, style=f"bold {GOLD}")
        for claim in room.info.claims:
            if room.is_host or claim.player == self._client.player:
                return say("claim.asks" if room.is_host else "claim.pending", **self._values(claim))
        return (
            say("claim.offer")
            if room.seat is None and any(each.claimable for each in room.info.seats)
            else None
        )

    def open(self) -> None:
        if self._room.is_host and self._room.info.claims:
            self._answer(self._room.info.claims[0])
        elif self._room.seat is None:
            self._screen.attempt(self._choose)

    def _values(self, claim: SeatClaim) -> dict[str, Any]:
        name = next(each.name for each in self._room.info.seats if each.seat == claim.seat)
        return {"name": plain(name), "mark": plain(claim.number)}

    def _answer(self, claim: SeatClaim) -> None:
        screen, room, say, values = self._screen, self._room, self._screen.words.say, self._values(claim)
        question = Text(" ").join([say("claim.question", **values), say("claim.check", **values)])
        items: list[Item] = [
            (say("do.back"), None),  # first, so that a held Enter gives no hand away
            (say("claim.let_in"), partial(screen.attempt, partial(room.let_in, claim.player, claim.seat))),
            (say("claim.refuse"), partial(screen.attempt, partial(room.remove, player=claim.player))),
        ]
        screen.app.push_screen(Menu(screen.words, question, items))

    async def _choose(self) -> None:
        screen = self._screen
        if seats := await self._client.claimable(self._room.code):
            how = screen.words.say("claim.how", "yours" if all(each.yours for each in seats) else None)
            screen.app.push_screen(Menu(screen.words, how, list(map(self._item, seats))))

    def _item(self, seat: ClaimableSeat) -> Item:
        claim = partial(self._client.claim, self._room.code, seat.seat)
        return self._screen.words.say("claim.i_am", name=plain(seat.name)), partial(
            self._screen.attempt, claim
        )
