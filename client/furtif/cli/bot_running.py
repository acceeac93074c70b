"""`furtif bot run`."""

import asyncio
import getpass
import secrets
import sys
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, aclosing, closing, suppress
from pathlib import Path
from typing import NamedTuple

from furtif.bots.arena.series import Referee, Series
from furtif.bots.loading import BotFile
from furtif.bots.online import joining as ways_in
from furtif.bots.online.player import Pilot
from furtif.bots.players import FileBot
from furtif.bots.run_log import Commentary
from furtif.cli.game_flags import check_seats, read_setup
from furtif.client import Client, ConnectionFailed, Refused
from furtif.client.address import Address
from furtif.client.identities import Identity, IdentityError, server_key
from furtif.games import GAMES
from furtif.protocol.errors import Refusal
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.text import checked_name
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure


class Wish(NamedTuple):
    """The table that the flags ask for."""

    game: str | None
    options: Json
    against: Sequence[Level]
    seats: int | None
    pack: Path | None
    ladder: bool


class Run(NamedTuple):
    file: BotFile
    games: int | None
    time_limit: float | None


class Who(NamedTuple):
    """How the bot is known to a server."""

    name: str | None
    password: str | None
    data: Path

    def give_password(self) -> str | None:
        can_ask = sys.stdin.isatty() and sys.stdout.isatty()
        return self.password or (getpass.getpass("The server's password: ") if can_ask else None)


def locally(run: Run, wish: Wish) -> None:
    if wish.ladder:
        raise Failure("a ladder is a server's: give its address after the file, such as localhost")
    if wish.seats:
        raise Failure("--seats is for a room on a server; here, repeat --against for more players")
    terms = read_setup(wish.game, wish.options, wish.pack)
    against = wish.against or ["normal"] * (terms.game.seats[0] - 1)
    check_seats(terms.game, 1 + len(against))
    series = Series(terms, [run.file, *against], secrets.randbelow(1_000_000), run.time_limit)
    commentary = Commentary()
    with closing(Referee(series)) as play:
        company = f"with {', '.join(against)}" if against else "alone"
        print(f"{run.file.name} plays {terms.game.name} {company}, seed {series.seed}.")
        for number in range(run.games or 1):
            played = play(number)
            for fault in played.conduct[0].faults:
                commentary.fault(fault)
            seat = series.seating(number).index(0)
            commentary.result(None if played.winners is None else seat in played.winners)


def on_a_server(run: Run, wish: Wish, url: str, who: Who) -> None:
    try:
        address = Address.parse(url)
        way_in = _way_in(wish, address)
        if isinstance(way_in, ways_in.Hosting) and not way_in.awaits_people:
            run = run._replace(games=run.games or 1)
        name = checked_name(run.file.path.stem[:MAX_NAME] if who.name is None else who.name)
        # Apart from people's, or a bot that is named after its author would play with their seat and rating.
        identity = Identity(who.data, f"{server_key(address)}, as a bot", name)
        connecting = identity.connected(url, password=who.give_password, bot=True)
        # The bot is ended first, which frees the thread that may be waiting for its answer.
        with ThreadPoolExecutor(1) as thread, FileBot(run.file) as bot:
            asyncio.run(_play(run, bot, thread, connecting, way_in))
    except (Refused, Refusal) as refusal:
        advice = "; give it with --password or FURTIF_PASSWORD" if refusal.code == "bad_password" else ""
        raise Failure(f"{refusal.message}{'' if who.password else advice}") from None
    except (ConnectionFailed, IdentityError) as error:
        raise Failure(error) from None


def _way_in(wish: Wish, address: Address) -> ways_in.WayIn:
    if wish.ladder:
        return _climbing(wish, address)
    if address.room:
        if any(wish):
            raise Failure(
                "the host sets an invitation's table: drop --against, --game, --option, --pack, --seats"
            )
        return ways_in.invited
    if wish.pack:
        raise Failure("--pack is for local games; pick one of a server's with --option pack=ID")
    game, taken = wish.game or "rest", 1 + len(wish.against)
    seats = wish.seats or max(2, taken)
    check_seats(GAMES[game], seats)
    if seats < taken:
        raise Failure(f"--seats {seats} is too few for your bot and {len(wish.against)} more")
    return ways_in.Hosting(game, wish.options, wish.against, seats)


def _climbing(wish: Wish, address: Address) -> ways_in.Climbing:
    if address.room:
        raise Failure("--ladder takes a server's address, not an invitation to a room")
    if wish.game == "royaumes" or wish.options or wish.pack or wish.seats:
        raise Failure("--ladder plays standard duels of REST: drop --game, --option, --pack, --seats")
    if len(wish.against) > 1:
        raise Failure("--ladder plays duels, so it takes --against once at most")
    return ways_in.Climbing(wish.against[0] if wish.against else None)


async def _play(
    run: Run,
    bot: FileBot,
    thread: Executor,
    connecting: AbstractAsyncContextManager[Client],
    way_in: ways_in.WayIn,
) -> None:
    async with connecting as client:
        pilot = Pilot(client, bot, thread, run.time_limit)
        async with aclosing(way_in(client)) as deals:
            async for room in deals:
                await pilot.play(room)
                if room.info.options.get("rated"):
                    with suppress(Refused):  # a server too busy to show its ladder still deals games
                        pilot.commentary.standing(await client.ladder(), client.player)
                if pilot.commentary.games == run.games:
                    return
