"""`furtif play`."""

import asyncio
import getpass
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from furtif.cli import pack_files, verifying
from furtif.client import ConnectionFailed, FurtifError
from furtif.client.address import Address
from furtif.client.identities import Identity, IdentityError, server_key
from furtif.games import games
from furtif.games.royaumes.packs.problems import PackError
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import Replay, write_replay
from furtif.protocol.royaumes import OWN_PACK
from furtif.protocol.text import checked_name
from furtif.server.app import ListenError, Settings, running
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.store.interface import StoredReplay, StoreError, StoreInUse
from furtif.server.store.sqlite.store import SqliteStore
from furtif.system.failure import Failure
from furtif.terminal import entering
from furtif.terminal.app import FurtifApp
from furtif.terminal.discovery.listing import ALONE, Choice, ServerList
from furtif.terminal.entering import Practice
from furtif.terminal.screens.base import Visit
from furtif.terminal.words import Words
from furtif.texts import system_language

SOLO_STORES = 20


class Wish(NamedTuple):
    url: str | None
    watch: bool
    practice: Practice
    pack: Path | None
    alone: bool = False
    """Said outright, as by `--game rest`, which leaves `practice` as it is by default."""

    @property
    def is_for_practice(self) -> bool:
        return self.alone or self.practice != Practice() or self.pack is not None


class Who(NamedTuple):
    name: str | None
    language: str | None
    data: Path
    password: str | None = None
    code: str | None = None


def play(wish: Wish, who: Who) -> None:
    _run(who, lambda name, words: _play(wish, name, words, who))


def replay(given: str, who: Who) -> None:
    def opening(name: str, words: Words) -> AbstractAsyncContextManager[FurtifApp]:
        if verifying.is_link(given):
            verifying.digest_in(given)
            return on_a_server(given.partition("/replays/")[0], name, words, False, who.data, who, given)
        return replaying(verifying.verified(given), name, words, who.data)

    _run(who, lambda name, words: _show(opening(name, words), words))


def _run(who: Who, work: Callable[[str, Words], Coroutine[None, None, None]]) -> None:
    words = Words(who.language or system_language())
    try:
        asyncio.run(work(checked_name(_login_name() if who.name is None else who.name), words))
    except ConnectionFailed as error:
        raise Failure(
            words("cli.unreachable", address=error.address, cause=words.failure(error).plain)
        ) from None
    except FurtifError as error:
        raise Failure(words.failure(error).plain) from None
    except Refusal as refusal:
        raise Failure(words.error(refusal.code, refusal.message)) from None
    except IdentityError as error:
        raise Failure(words("cli.identity", path=error.path, cause=error.cause)) from None
    except (StoreError, ListenError) as error:
        raise Failure(error) from None


async def _play(wish: Wish, name: str, words: Words, who: Who) -> None:
    url, data = wish.url, who.data
    if wish.watch and not (url and Address.parse(url).room):
        raise Failure(words("cli.watch_needs_room"))
    if url and wish.is_for_practice:
        raise Failure(words("cli.alone_only"))
    if url and url.isalnum() and url.isupper() and read_code(url):
        raise Failure(words("cli.code_needs_server", code=url))
    if not url and not wish.is_for_practice and _has_terminal():
        choice = await _choose_a_server(name, words, data)
        if choice is None:
            return
        url = choice.url
    if url:
        await _show(
            on_a_server(url, name, words, wish.watch, data, who, url if "replay=" in url else None), words
        )
    elif who.code:
        raise Failure(words("cli.carry_needs_server"))
    else:
        await _show(practising(name, words, data, wish.practice, wish.pack), words)


async def _show(opening: AbstractAsyncContextManager[FurtifApp], words: Words) -> None:
    async with opening as app:
        if not _has_terminal():
            raise Failure(words("cli.no_terminal"))
        if error := await app.run_async():
            raise error
        if app.return_code:
            raise Failure(words("cli.crashed"))


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


async def _choose_a_server(name: str, words: Words, data: Path) -> Choice | None:
    """None if the player quits. With no server in sight, nothing is asked."""
    from furtif.terminal.discovery.browsing import nearby

    def is_known(url: str) -> bool:
        return Identity(data, server_key(Address.parse(url)), name).path.exists()

    async with nearby(is_known) as neighbours:
        if neighbours is None:
            return ALONE
        app = ServerList(neighbours, words)
        choice = await app.run_async()
    if app.return_code:
        raise Failure(words("cli.crashed"))
    return choice


@asynccontextmanager
async def on_a_server(
    url: str,
    name: str,
    words: Words,
    watch: bool,
    data: Path,
    who: Who | None = None,
    replay: str | None = None,
) -> AsyncIterator[FurtifApp]:
    address, code = Address.parse(url), who.code if who else None
    identity = Identity(data, server_key(address), name)
    async with identity.connected(
        url, password=asker(who.password if who else None, words), code=code
    ) as client:
        if replay:
            yield await _projecting(Visit(client, words), replay)
            return
        entry = await entering.by_code(client, None, watch) if address.room else entering.awaited(client)
        if entry:
            await entering.leave_the_others(client, entry)
        yield FurtifApp(Visit(client, words), entry)


@asynccontextmanager
async def practising(
    name: str, words: Words, data: Path, practice: Practice | None = None, pack: Path | None = None
) -> AsyncIterator[FurtifApp]:
    """A real server in this process, on a free loopback port, with a store of its own."""
    try:
        packs = {pack_files.pack_id(pack): pack_files.load(pack)[0]} if pack else {}
    except PackError as error:
        raise Failure(pack_files.first_of(error, pack or Path())) from None
    store, place = await _free_solo_store(data, words)
    async with (
        running(store, Settings(games=games(packs))) as server,
        Identity(data, place, name).connected(server.address) as client,
    ):
        practice = practice or Practice()
        if client.games[practice.game].packs:
            practice = replace(practice, options={**practice.options, "pack": next(iter(packs), OWN_PACK)})
        entry = await entering.practise(client, practice)
        yield FurtifApp(Visit(client, words, solo=True), entry)


@asynccontextmanager
async def replaying(replay: Replay, name: str, words: Words, data: Path) -> AsyncIterator[FurtifApp]:
    """On a server in this process, as for practice, since the terminal holds no rules."""
    store, place = await _free_solo_store(data, words)
    async with (
        running(store, Settings(limits=NO_RATE_LIMITS)) as server,
        Identity(data, place, name).connected(server.address) as client,
    ):
        await store.write([StoredReplay(replay.digest, time.time(), write_replay(replay.model_dump()))])
        yield await _projecting(Visit(client, words, solo=True), replay.digest)


async def _projecting(visit: Visit, link: str) -> FurtifApp:
    replay = await visit.client.replay(link)
    return FurtifApp(visit, None, (replay, await replay.frames()))


def asker(given: str | None, words: Words) -> Callable[[], str | None]:
    """What gives the server's password, if one turns out to be needed."""
    return lambda: given or (getpass.getpass(f"{words('door.password')}: ") if _has_terminal() else None)


async def _free_solo_store(data: Path, words: Words) -> tuple[SqliteStore, str]:
    for number in range(1, SOLO_STORES + 1):
        place = f"solo/{number}"
        try:
            return await SqliteStore.open(data / place), place
        except StoreInUse:
            continue
    raise Failure(words("cli.solo_full"))


def _login_name() -> str:
    try:
        return checked_name(getpass.getuser()[:MAX_NAME])
    except (OSError, KeyError, ImportError, Refusal):
        return "Player"
