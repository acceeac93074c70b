"""`furtif bot run`."""

import asyncio
import secrets
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import aclosing
from pathlib import Path
from typing import NamedTuple

from furtif.cli.bots import ways_in
from furtif.cli.bots.commentary import Commentary
from furtif.cli.bots.loading import BotFile
from furtif.cli.bots.pilot import Pilot
from furtif.cli.bots.players import FileBot
from furtif.cli.bots.table import Series, seated
from furtif.cli.bots.terms import check_seats, read_terms
from furtif.cli.failure import Failure
from furtif.client import ConnectionFailed, Refused
from furtif.client.address import Address
from furtif.protocol.errors import Refusal
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.text import checked_name
from furtif.protocol.wire import Json, Level
from furtif.terminal.identities import Identity, IdentityError, server_key


class Wish(NamedTuple):
    """The table that the flags ask for."""

    game: str | None
    options: Json
    against: Sequence[Level]
    seats: int | None
    pack: Path | None


class Run(NamedTuple):
    file: BotFile
    games: int | None
    time_limit: float | None


def locally(run: Run, wish: Wish) -> None:
    if wish.seats:
        raise Failure("--seats is for a room on a server; here, repeat --against for more players")
    terms = read_terms(wish.game, wish.options, wish.pack)
    against = wish.against or ["normal"] * (terms.game.seats[0] - 1)
    check_seats(terms.name, 1 + len(against))
    series = Series(terms, [run.file, *against], secrets.randbelow(1_000_000), run.time_limit)
    commentary = Commentary()
    with seated(series) as play:
        company = f"with {', '.join(against)}" if against else "alone"
        print(f"{run.file.name} plays {terms.name} {company}, seed {series.seed}.")
        for number in range(run.games or 1):
            played = play(number)
            for fault in played.conduct[0].faults:
                commentary.fault(fault)
            seat = series.seating(number).index(0)
            commentary.result(None if played.winners is None else seat in played.winners)


def on_a_server(run: Run, wish: Wish, url: str, name: str | None, data: Path) -> None:
    try:
        address = Address.parse(url)
        way_in = _way_in(wish, address)
        if isinstance(way_in, ways_in.Hosting) and not way_in.awaits_people:
            run = run._replace(games=run.games or 1)
        name = checked_name(run.file.path.stem[:MAX_NAME] if name is None else name)
        identity = Identity(data, server_key(address), name)
        # The bot is ended first, which frees the thread that may be waiting for its answer.
        with ThreadPoolExecutor(1) as thread, FileBot(run.file) as bot:
            asyncio.run(_play(run, bot, thread, identity, url, way_in))
    except (Refused, Refusal) as refusal:
        raise Failure(refusal.message) from None
    except (ConnectionFailed, IdentityError) as error:
        raise Failure(error) from None


def _way_in(wish: Wish, address: Address) -> ways_in.WayIn:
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
    check_seats(game, seats)
    if seats < taken:
        raise Failure(f"--seats {seats} is too few for your bot and {len(wish.against)} more")
    return ways_in.Hosting(game, wish.options, wish.against, seats)


async def _play(
    run: Run, bot: FileBot, thread: Executor, identity: Identity, url: str, way_in: ways_in.WayIn
) -> None:
    async with identity.connected(url) as client:
        pilot = Pilot(client, bot, thread, run.time_limit)
        async with aclosing(way_in(client)) as deals:
            async for room in deals:
                await pilot.play(room)
                if pilot.commentary.games == run.games:
                    return
