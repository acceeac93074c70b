import asyncio
import inspect
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from furtif.client.chat import Chat
from furtif.client.connection import Connection
from furtif.client.errors import ConnectionFailed, Refused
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
    StoryStep,
    parse_field,
)
from furtif.protocol.wire import Json, Level

log = logging.getLogger("furtif.client")

Choice = Action | Mapping[str, Any]
Strategy = Callable[[Any, Prompt], Choice | Awaitable[Choice]]
"""From the game's view and a prompt to one of the prompt's legal actions."""

_CLOCK_FIELDS = {"ms_left", "starts_in"}


class Room:
    """One room, as a client follows it and acts in it. Its attributes follow the server's pushes."""

    info: RoomInfo
    state: State

    def __init__(self, connection: Connection, code: str) -> None:
        self.code = code
        self._chat = Chat()
        self.chat: deque[ChatLine] = self._chat.lines
        self.left = False
        self.check: Check | None = None
        """Of the last finished game's deal. None for a game that had no deal of its own."""
        self._witness: Witness | None = None
        self._connection = connection
        self._changed = asyncio.Event()
        self._state_at = self._info_at = 0.0
        self._state_on = connection.number
        """The connection that brought `state`."""
        self._answering: list[int] = []
        """The prompts whose answer is on its way."""
        self._answered: int | None = None
        """The prompt of `state`, if the server has since said that it is closed."""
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
    def is_rated(self) -> bool:
        """Whether the current game, or the last one, counts for the ladder."""
        info = self.info
        return info.rated if "rated" in info.model_fields_set else bool(info.options.get("rated"))

    @property
    def prompt(self) -> Prompt | None:
        """Your open prompt, unless this client has already answered it."""
        prompt = self.state.prompt
        if prompt is None or self.left or prompt.id == self._answered or prompt.id in self._answering:
            return None
        return prompt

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

    def forfeits_in(self, seat: int) -> float | None:
        """Seconds from now until that seat's absent player forfeits. None if no countdown runs."""
        left = next((each.forfeits_in for each in self.info.seats if each.seat == seat), None)
        return None if left is None else max(0, left / 1000 - (time.monotonic() - self._info_at))

    async def add_bot(self, level: Level = "normal") -> int:
        """Returns the bot's seat."""
        seat = (await self._change("add_bot", level=level)).seat
        assert seat is not None
        return seat

    async def remove(self, seat: int | None = None, *, player: str | None = None, ban: bool = False) -> None:
        """A seat's occupant, or a `player` such as a spectator."""
        await self._change("remove", seat=seat, player=player, ban=ban)

    async def let_in(self, player: str, seat: int) -> None:
        """Grant one of `info.claims`. To refuse it, `remove` that player."""
        await self._change("let_in", player=player, seat=seat)

    async def stand_in(self, seat: int) -> None:
        await self._change("stand_in", seat=seat)

    async def configure(self, game: str | None = None, **options: object) -> None:
        await self._change("configure", game=game, options=options)

    async def start(self) -> None:
        await self._change("start")

    async def rematch(self) -> None:
        """Ask for another game, or agree to a rated room's first. It is dealt once everybody has asked."""
        await self._change("rematch")

    async def pause(self) -> None:
        await self._change("pause")

    async def resume(self) -> None:
        await self._change("resume")

    async def give_up(self, *, agree: bool = True) -> None:
        """Offer to give the chapter up, or take that back. It is given up once all the people agree."""
        await self._change("give_up", agree=agree)

    async def take_back(self) -> None:
        """Undo your hidden move, while `state.can_take_back`. `prompt` is then your new one."""
        await self._change("take_back")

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

    async def leave(self, *, delete: bool = False) -> None:
        """An unfinished adventure stays yours, unless you `delete` it."""
        ends_a_game = self.is_rated and self.info.status == "playing"
        await self._ask("leave", delete=delete)
        if ends_a_game and not self.left:
            with suppress(Refused):
                await self.sync()  # the forfeit follows the reply, and `play` must get its result
        self.left = True
        self._wake()

    async def story(self, after: int = 0) -> list[StoryStep]:
        """The current or last game as your seat saw it: its steps whose `seq` is above `after`."""
        steps: list[StoryStep] = []
        while True:
            last = steps[-1].seq if steps else after
            page = await self._connection.insist_if_known("story", room=self.code, after=last)
            steps += page.story or []
            if not (page.more and page.story):
                return steps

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
        self._answering.append(prompt.id)
        try:
            return await self._deliver(prompt, fields)
        finally:
            self._answering.remove(prompt.id)
            self._wake()

    async def _deliver(self, prompt: Prompt, action: Json) -> int:
        """A restored backup uses ids again, so each new connection first shows what the prompt's id means."""
        connection = self._connection
        while True:
            if not connection.online or self._state_on != connection.number:
                await self.sync()
            now = self.state.prompt
            if now and now.id == prompt.id and not _asks_the_same(now, prompt):
                raise Refused("stale_prompt", "the server went back to before that prompt")
            try:
                reply = await connection.insist(
                    "act", self._state_on, room=self.code, prompt=prompt.id, action=action
                )
            except ConnectionFailed as failure:
                if failure.cause != "lost":
                    raise
                continue
            except Refused as refusal:
                if refusal.code == "unknown_prompt" and connection.number:
                    raise Refused("stale_prompt", "the server went back to before that prompt") from None
                if refusal.code == "stale_prompt":
                    self._close_prompt(prompt)
                raise
            self._close_prompt(prompt)
            assert reply.seq is not None
            return reply.seq

    def _close_prompt(self, prompt: Prompt) -> None:
        if self.state.prompt and self.state.prompt.id == prompt.id:
            self._answered = prompt.id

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
            if self._unreported or self.left:
                return
            if refusal.code in ("paused", "not_seated"):  # a seat that forfeited meanwhile is `not_seated`
                await self.sync()
            elif refusal.code != "stale_prompt":
                raise

    async def _insist(self, kind: str, **fields: object) -> Ok:
        while True:
            code = self.code
            try:
                return await self._connection.insist(kind, room=code, **fields)
            except Refused:
                if code == self.code:  # or else the quick match was moved meanwhile
                    raise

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

    def _move_to(self, code: str) -> None:
        """The quick match goes on in another room, whose pushes follow."""
        self.code, self._witness = code, None
        self.chat.clear()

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
                self._take_state(message)
                self._check_deal()
            case Committed() if self._is_loaded() and message.seq > self.state.seq:
                self.state = _with_commit(self.state, message)
            case RoomInfo():
                self.info, self._info_at, self.left = message, time.monotonic(), False
            case ChatLine():
                if not self._chat.add(message):
                    return False
            case Left():
                self.left = True
            case _:
                return False
        self._wake()
        return True

    def _take_state(self, state: State) -> None:
        before = getattr(self, "state", None)
        # A whole game may pass while offline, so one result can follow another.
        if state.result and not (before and before.result and before.proof == state.proof):
            self._unreported = state.result
        if self._state_on != self._connection.number:
            self._state_on, self._answered = self._connection.number, None
        self.state, self._state_at = state, time.monotonic()


def _asks_the_same(one: Prompt, other: Prompt) -> bool:
    return one is other or one.model_dump(exclude=_CLOCK_FIELDS) == other.model_dump(exclude=_CLOCK_FIELDS)


def _with_commit(state: State, committed: Committed) -> State:
    view = state.view and CLIENT_GAMES.get(state.view.game, ClientGame).with_commit(
        state.view, committed.seat
    )
    waiting = [seat for seat in state.waiting if seat != committed.seat]
    return state.model_copy(update={"seq": committed.seq, "view": view, "waiting": waiting, "events": []})
