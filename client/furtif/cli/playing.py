"""Opens the terminal client for `furtif play` and `furtif replay`, with a server of its own if need be."""

import asyncio
import getpass
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from furtif.cli import pack_files, verifying
from furtif.cli.flags import has_terminal, password_asker
from furtif.client import Client, ConnectionFailed, FurtifError
from furtif.client.address import Address
from furtif.client.identities import Identity, IdentityError, server_key
from furtif.games import games
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import Replay, write_replay
from furtif.protocol.royaumes import OWN_PACK
from furtif.protocol.text import checked_name
from furtif.server.app import ListenError, Settings, running
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.runtime.recovery import recover
from furtif.server.store.interface import StoredReplay, StoreError, StoreInUse
from furtif.server.store.sqlite.store import SqliteStore
from furtif.system.failure import Failure
from furtif.terminal import entering
from furtif.terminal.app import FurtifApp
from furtif.terminal.charset import adapt_to_the_terminal
from furtif.terminal.entering import Practice
from furtif.terminal.preferences import Preferences
from furtif.terminal.screens.arriving import arrive
from furtif.terminal.screens.base import AppContext
from furtif.terminal.start.lines import Choice, Host
from furtif.terminal.start.menu import StartMenu
from furtif.terminal.widgets.bot_notes import BotNotes
from furtif.terminal.words import Words
from furtif.texts import system_language

SOLO_STORES = 20


class UserFlags(NamedTuple):
    """Who plays, in what language, and how they get into a server."""

    name: str | None
    language: str | None
    data: Path
    password: str | None = None
    code: str | None = None


def play(url: str | None, watch: bool, practice: Practice | None, pack: Path | None, user: UserFlags) -> None:
    """`practice` is None unless a flag asks for a game alone."""
    with _explaining_errors(user) as (name, words):
        if watch and not (url and Address.parse(url).room):
            raise Failure(words("cli.watch_needs_room"))
        if url and practice:
            raise Failure(words("cli.alone_only"))
        if not url and not practice and has_terminal():
            asyncio.run(_play_from_the_menu(name, words, user))
        else:
            opening = _opening(url or practice or Practice(), name, words, user, watch, pack)
            asyncio.run(_show(opening, words, user.data))


def replay(given: str, user: UserFlags, bot_notes: BotNotes) -> None:
    with _explaining_errors(user) as (name, words):
        if verifying.is_link(given):
            verifying.digest_in(given)
            opening = on_a_server(verifying.server_in(given), name, words, False, user.data, user, given)
        else:
            opening = replaying(verifying.verified(given), name, words, user.data)
        asyncio.run(_show(opening, words, user.data, bot_notes))


@contextmanager
def _explaining_errors(user: UserFlags) -> Iterator[tuple[str, Words]]:
    """Gives the player's name and language, and turns what they can mend into a `Failure` in it."""
    words = Words(user.language or system_language())
    try:
        yield checked_name(_login_name() if user.name is None else user.name), words
    except ConnectionFailed as error:
        cause = words.failure(error).plain
        raise Failure(words("cli.unreachable", address=error.address, cause=cause)) from None
    except FurtifError as error:
        raise Failure(words.failure(error).plain) from None
    except Refusal as refusal:
        raise Failure(words.error(refusal.code, refusal.message)) from None
    except IdentityError as error:
        raise Failure(words("cli.identity", path=error.path, cause=error.cause)) from None
    except (StoreError, ListenError) as error:
        raise Failure(error) from None


async def _show(
    opening: AbstractAsyncContextManager[FurtifApp],
    words: Words,
    data: Path,
    bot_notes: BotNotes | None = None,
) -> None:
    async with opening as app:
        app.bot_notes = bot_notes or {}
        await _run(app, words, Preferences.load(data))


async def _run(app: FurtifApp, words: Words, preferences: Preferences) -> None:
    if not has_terminal():
        raise Failure(words("cli.no_terminal"))
    adapt_to_the_terminal(words)
    app.visit.preferences = preferences
    if error := await app.run_async():
        raise error
    if app.return_code:
        raise Failure(words("cli.crashed"))
    for line in app.parting:
        print(line.plain)


def _opening(
    choice: Choice, name: str, words: Words, user: UserFlags, watch: bool = False, pack: Path | None = None
) -> AbstractAsyncContextManager[FurtifApp]:
    if user.code and not isinstance(choice, str):
        raise Failure(words("cli.carry_needs_server"))
    if isinstance(choice, Host):
        from furtif.cli.hosting import hosting

        return hosting(name, words, user.data, choice.is_shared)
    if isinstance(choice, Practice):
        return practising(name, words, user.data, choice, pack)
    if choice.isalnum() and choice.isupper() and read_code(choice):
        raise Failure(words("cli.code_needs_server", code=choice))
    return on_a_server(choice, name, words, watch, user.data, user, choice if "replay=" in choice else None)


async def _play_from_the_menu(name: str, words: Words, user: UserFlags) -> None:
    """A choice that leads nowhere comes back to the menu, which says why."""
    preferences, failure, typed = Preferences.load(user.data), "", ""
    adapt_to_the_terminal(words)
    while choice := await _ask_the_menu(name, words, user.data, preferences, failure, typed):
        async with AsyncExitStack() as stack:
            try:
                with _explaining_errors(user):
                    app = await stack.enter_async_context(_opening(choice, name, words, user))
            except Failure as error:
                why = str(error)
                failure, typed = why[:1].upper() + why[1:], choice if isinstance(choice, str) else ""
                continue
            failure = typed = ""
            app.visit.has_menu = True
            await _run(app, words, preferences)
        if not app.wants_menu:
            return


async def _ask_the_menu(
    name: str, words: Words, data: Path, preferences: Preferences, failure: str, typed: str
) -> Choice | None:
    """None if the player quits."""
    from furtif.terminal.discovery.browsing import nearby

    def is_known(url: str) -> bool:
        return Identity(data, server_key(Address.parse(url)), name).path.exists()

    async with nearby(is_known) as neighbours:
        menu = StartMenu(neighbours, words, preferences, failure, typed)
        choice = await menu.run_async()
    if menu.return_code:
        raise Failure(words("cli.crashed"))
    return choice


@asynccontextmanager
async def on_a_server(
    url: str,
    name: str,
    words: Words,
    watch: bool,
    data: Path,
    user: UserFlags | None = None,
    replay: str | None = None,
) -> AsyncIterator[FurtifApp]:
    address, code = Address.parse(url), user.code if user else None
    identity = Identity(data, server_key(address), name)
    password = password_asker(user.password if user else None, words("door.password"))
    async with identity.connected(url, password=password, code=code, looking=[]) as client:
        if replay:
            yield await _replay_app(AppContext(client, words), replay)
            return
        first = await arrive(client, words, address.room, watch)
        yield FurtifApp(AppContext(client, words), first.entry, news=first.news)


@asynccontextmanager
async def practising(
    name: str, words: Words, data: Path, practice: Practice | None = None, pack: Path | None = None
) -> AsyncIterator[FurtifApp]:
    """A real server in this process, on a free loopback port, with a store of its own."""
    packs = pack_files.load_one(pack, words.language)
    settings = Settings(games=games(packs))
    async with _solo_server(name, words, data, settings) as (store, client):
        practice = practice or Practice()
        if client.games[practice.game].packs:
            practice = replace(practice, options={**practice.options, "pack": next(iter(packs), OWN_PACK)})
        entry = await entering.practise(client, practice)
        news = []
        for in_file in packs.values():
            # Compared as packs, not by their hashes, which a release that adds a key changes.
            saved = await recover(settings.games, store, entry.room.code)
            if Pack.model_validate_json(saved.material).model_dump() != in_file.model_dump():
                news.append(words.say("pack.changed"))
        yield FurtifApp(AppContext(client, words, solo=True), entry, news=news)


@asynccontextmanager
async def replaying(replay: Replay, name: str, words: Words, data: Path) -> AsyncIterator[FurtifApp]:
    """On a server in this process, as for practice, since the terminal holds no rules."""
    async with _solo_server(name, words, data, Settings(limits=NO_RATE_LIMITS)) as (store, client):
        await store.write([StoredReplay(replay.digest, time.time(), write_replay(replay.model_dump()))])
        yield await _replay_app(AppContext(client, words, solo=True), replay.digest)


async def _replay_app(visit: AppContext, link: str) -> FurtifApp:
    replay = await visit.client.replay(link)
    return FurtifApp(visit, None, (replay, await replay.frames()))


@asynccontextmanager
async def _solo_server(
    name: str, words: Words, data: Path, settings: Settings
) -> AsyncIterator[tuple[SqliteStore, Client]]:
    """Runs a server on the first store that no other terminal is using, and connects to it."""
    for number in range(1, SOLO_STORES + 1):
        with suppress(StoreInUse):
            store = await SqliteStore.open(data / (place := f"solo/{number}"))
            break
    else:
        raise Failure(words("cli.solo_full"))
    identity = Identity(data, place, name)
    async with running(store, settings) as server, identity.connected(server.address) as client:
        yield store, client


def _login_name() -> str:
    try:
        return checked_name(getpass.getuser()[:MAX_NAME])
    except (OSError, KeyError, ImportError, Refusal):
        return "Player"
