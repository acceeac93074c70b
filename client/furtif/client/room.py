import asyncio
import inspect
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic import BaseModel

from furtif.client.connection import Connection
from furtif.client.errors import Refused
from furtif.client.fairness import Check, Entropy, Witness
from furtif.client.games import CLIENT_GAMES
from furtif.client.games.interface import ClientGame
from furtif.protocol.games import Action
from furtif.protocol.messages import (
    ChatLine,
    Committed,
    Deal,
    Left,
    Ok,
    Prompt,
    Result,
    RoomInfo,
    State,
    parse_field,
)
from furtif.protocol.wire import Level

log = logging.getLogger("furtif.client")

Choice = Action | Mapping[str, Any]
Strategy = Callable[[Any, Prompt], Choice | Awaitable[Choice]]
"""From the game's view and a prompt to one of the prompt's legal actions."""

_CHAT_KEPT = 200


class Room:
    """One room, as a client follows it and acts in it. Its attributes follow the server's pushes."""

    info: RoomInfo
    state: State

    def __init__(self, connection: Connection, code: str) -> None:
        self.code = code
        self.chat: deque[ChatLine] = deque(maxlen=_CHAT_KEPT)
        self.left = False
        self.check: Check | None = None
        """Of the last finished game's deal. None for a game that had no deal of its own."""
        self._witness: Witness | None = None
        self._connection = connection
        self._changed = asyncio.Event()
        self._state_at = 0.0
        self._answered = 0
        self._unreported: Result | None = None

    @property
    def seat(self) -> int | None:
        return self.state.seat

    @property
    def is_host(self) -> bool:
        return self.seat is not None and self.seat == self.info.host

    @property
    def is_practice(self) -> bool:
        """Whether you play house bots alone, in a game that is not rated."""
        others = (seat for seat in self.info.seats if seat.seat != self.seat)
        return (
            self.seat is not None and not self.info.options.get("rated") and all(seat.bot for seat in others)
        )

    @property
    def prompt(self) -> Prompt | None:
        """Your open prompt, unless this client has already answered it."""
        prompt = self.state.prompt
        return prompt if prompt and prompt.id != self._answered and not self.left else None

    @property
    def starts_in(self) -> float:
        """Seconds until the prompt's clock starts, or until a race's go."""
        return max(0, self.state.prompt.starts_in / 1000 - self._elapsed()) if self.state.prompt else 0

    @property
    def seconds_left(self) -> float | None:
        """On your clock, now. Counted from the state's arrival, so a wrong time of day cannot upset it."""
        prompt = self.state.prompt
        if prompt is None or prompt.ms_left is None:
            return None
        return max(0, prompt.ms_left / 1000 - max(0, self._elapsed() - prompt.starts_in / 1000))

    async def add_bot(self, level: Level = "normal") -> int:
        """Returns the bot's seat."""
        seat = (await self._change("add_bot", level=level)).seat
        assert seat is not None
        return seat

    async def remove(self, seat: int, *, ban: bool = False) -> None:
        await self._change("remove", seat=seat, ban=ban)

    async def stand_in(self, seat: int) -> None:
        await self._change("stand_in", seat=seat)

    async def configure(self, game: str | None = None, **options: object) -> None:
        await self._change("configure", game=game, options=options)

    async def start(self) -> None:
        await self._change("start")

    async def rematch(self) -> None:
        """Ask for another game. It is dealt once every connected player has asked."""
        await self._change("rematch")

    async def pause(self) -> None:
        await self._change("pause")

    async def resume(self) -> None:
        await self._change("resume")

    async def give_up(self, *, agree: bool = True) -> None:
        """Offer to give the chapter up, or take that back. It is given up once all the people agree."""
        await self._change("give_up", agree=agree)

    async def hint(self) -> Action:
        """What the best house bot would answer to your open prompt. Only in practice."""
        reply = await self._ask("hint", prompt=self.state.prompt.id if self.state.prompt else 0)
        assert reply.action
        action: Action = parse_field(self.info.game, "action", reply.action.model_dump())
        return action

    async def say(self, text: str) -> None:
        await self._ask("chat", text=text)

    async def point(self, at: str) -> None:
        await self._ask("point", at=at)

    async def leave(self) -> None:
        await self._ask("leave")
        self.left = True
        self._wake()

    async def sync(self) -> State:
        """The state now, with all that the server has acknowledged."""
        await self._insist("sync")
        return self.state

    async def act(self, action: Choice, prompt: Prompt | None = None) -> int:
        """Answer `prompt`, by default the open one. Returns its `seq`, once the action is durable.

        If the connection drops first, the action is sent again; the server counts it once.
        """
        prompt = prompt or self.state.prompt
        if prompt is None:
            raise Refused("stale_prompt", "you have nothing to decide")
        if not isinstance(action, BaseModel | Mapping):
            raise Refused("illegal_action", f"an action is one of prompt.legal, not {type(action).__name__}")
        fields = action.model_dump() if isinstance(action, BaseModel) else dict(action)
        earlier, self._answered = self._answered, max(self._answered, prompt.id)
        try:
            seq = (await self._insist("act", prompt=prompt.id, action=fields)).seq
        except BaseException as error:
            closed = isinstance(error, Refused) and error.code == "stale_prompt"
            if not closed and self._answered == prompt.id:
                self._answered = earlier
                self._wake()
            raise
        assert seq is not None
        return seq

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until `condition()` holds. It is tried again whenever the room changes."""
        while not condition():
            if self._connection.ended:
                raise self._connection.ended
            if self.left:
                raise Refused("not_in_room", "you are no longer in this room")
            await self._changed.wait()

    async def play(self, strategy: Strategy) -> Result:
        """Answer every prompt with `strategy` until a game ends. It waits for the start if need be.

        Each game's result is returned once, so calling it again plays the next game.
        A plain function runs in a thread, so that a long think does not drop the connection.
        """
        # The result is kept aside, since a host may deal again before this task next runs.
        if not self.state.result:
            self._unreported = None
        while True:
            await self.until(lambda: self._unreported or (self.prompt and not self.state.paused))
            if result := self._unreported:
                self._unreported = None
                return result
            await self._answer(strategy)

    async def _answer(self, strategy: Strategy) -> None:
        view, prompt = self.state.view, self.prompt
        assert prompt
        chosen: Choice | Awaitable[Choice]
        if inspect.iscoroutinefunction(strategy):
            chosen = strategy(view, prompt)
        else:
            chosen = await asyncio.to_thread(strategy, view, prompt)
        action = await chosen if inspect.isawaitable(chosen) else chosen
        while prompt.race and self.prompt and self.prompt.id == prompt.id and self.starts_in:
            await self.until(lambda: not self.state.paused)
            await asyncio.sleep(self.starts_in)
        try:
            await self.act(action, prompt)
        except Refused as refusal:
            if refusal.code == "paused":
                await self.sync()
            elif refusal.code != "stale_prompt":
                raise

    async def _insist(self, kind: str, **fields: object) -> Ok:
        return await self._connection.insist(kind, room=self.code, **fields)

    async def _ask(self, kind: str, **fields: object) -> Ok:
        return await self._connection.request(kind, room=self.code, **fields)

    async def _change(self, kind: str, **fields: object) -> Ok:
        """Pushes follow their reply, so one more round trip brings `info` and `state` up to date."""
        reply = await self._ask(kind, **fields)
        await self.sync()
        return reply

    def _elapsed(self) -> float:
        return 0 if self.state.paused else time.monotonic() - self._state_at

    def _is_loaded(self) -> bool:
        return hasattr(self, "info") and hasattr(self, "state")

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _follow_deal(self, deal: Deal, entropy: Entropy) -> str | None:
        """Returns the entropy to reveal, if it is time to."""
        if self._witness and self._witness.deal.commitment == deal.commitment:
            self._witness.see_again(deal)
        else:
            self._witness = Witness(deal, entropy.spend_on(deal), self._witness)
        return self._witness.entropy if deal.open else None

    def _check_deal(self) -> None:
        witness = self._witness
        if witness and not witness.check and self._is_loaded():
            witness.see(self.state, self.info)
            if check := witness.check:
                self.check = check
                if check.verdict in ("failed", "redealt"):
                    log.warning("room %s: %s", self.code, check.flaw or "a deal was dropped, and made again")

    def _take(self, message: State | Committed | RoomInfo | ChatLine | Left) -> bool:
        """Returns whether the message is news."""
        match message:
            case State():
                before = getattr(self, "state", None)
                if message.result and not (before and before.result):
                    self._unreported = message.result
                self.state, self._state_at = message, time.monotonic()
                self._check_deal()
            case Committed() if self._is_loaded() and message.seq > self.state.seq:
                self.state = _with_commit(self.state, message)
            case RoomInfo():
                self.info, self.left = message, False
            case ChatLine() if not self.chat or message.line > self.chat[-1].line:
                self.chat.append(message)
            case Left():
                self.left = True
            case _:
                return False
        self._wake()
        return True


def _with_commit(state: State, committed: Committed) -> State:
    view = state.view and CLIENT_GAMES.get(state.view.game, ClientGame).with_commit(
        state.view, committed.seat
    )
    waiting = [seat for seat in state.waiting if seat != committed.seat]
    return state.model_copy(update={"seq": committed.seq, "view": view, "waiting": waiting, "events": []})
