"""Checks the flags of `furtif bot run`, and plays the games that they ask for."""

import asyncio
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from furtif.bots.arena.losses import replay_of
from furtif.bots.arena.series import Referee, Series
from furtif.bots.loading import Bot
from furtif.bots.notes import Notebook, SeatNotes
from furtif.bots.online import joining
from furtif.bots.online.player import OnlinePlayer
from furtif.bots.players import FileBot
from furtif.bots.run_log import RunLog
from furtif.cli.flags import password_asker
from furtif.cli.game_flags import check_seats, read_setup
from furtif.client import ConnectionFailed, Refused
from furtif.client.address import Address
from furtif.client.identities import Identity, IdentityError, server_key
from furtif.games import GAMES
from furtif.protocol.errors import Refusal
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.replay import write_replay
from furtif.protocol.text import checked_name
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure


class TableFlags(NamedTuple):
    """The table that the flags ask for."""

    game: str | None
    options: Json
    against: Sequence[Level]
    seats: int | None
    pack: Path | None
    ladder: bool
    challenge: str | None = None


def locally(
    file: Bot,
    table: TableFlags,
    games: int | None,
    time_limit: float | None,
    seed: int | None,
    log: RunLog,
    data: Path,
) -> None:
    if table.ladder or table.challenge is not None:
        raise Failure("a ladder is a server's: give its address after the file, such as localhost")
    if table.seats:
        raise Failure("--seats is for a room on a server; here, repeat --against for more players")
    setup = read_setup(table.game, table.options, table.pack)
    against = table.against or ["normal"] * (setup.game.seats[0] - 1)
    check_seats(setup.game, 1 + len(against))
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    series, notebook = Series(setup, [file, *against], seed, time_limit, True), Notebook(data)
    with closing(Referee(series)) as play:
        company = f"with {', '.join(against)}" if against else "alone"
        print(f"{file.name} plays {setup.game.name} {company}, seed {series.seed}.")
        for number in range(games or 1):
            played = play(number)
            for fault in played.records[0].faults:
                log.fault(fault)
            seat = series.seating(number).index(0)
            log.result(None if played.winners is None else seat in played.winners)
            if played.winners is not None:
                replay, record = replay_of(series, played, [file.name, *against]), played.records[0]
                notebook.keep(replay["digest"], SeatNotes(seat, record.notes))
                name = f"{setup.game.name}-{replay['digest'][:8]}.json"
                if path := notebook.write(name, write_replay(replay, setup.material)):
                    log.replay(str(path), bool(record.faults))


def on_a_server(
    file: Bot,
    table: TableFlags,
    games: int | None,
    time_limit: float | None,
    url: str,
    name: str | None,
    password: str | None,
    log: RunLog,
    data: Path,
) -> None:
    try:
        address = Address.parse(url)
        rooms = _room_source(table, address)
        if table.challenge or (isinstance(rooms, joining.Hosting) and not rooms.awaits_people):
            games = games or 1
        name = checked_name(file.path.stem[:MAX_NAME] if name is None else name)
        # Apart from people's, or a bot that is named after its author would play with their seat and rating.
        identity = Identity(data, f"{server_key(address)}, as a bot", name)
        asker = password_asker(password, "The server's password")
        client = identity.connected(url, password=asker, bot=True, looking=[])
        # The bot is ended first, which frees the thread that may be waiting for its answer.
        with ThreadPoolExecutor(1) as thread, FileBot(file) as bot:
            asyncio.run(OnlinePlayer(bot, thread, time_limit, log, Notebook(data)).play(client, rooms, games))
    except (Refused, Refusal) as refusal:
        advice = "; give it with --password or FURTIF_PASSWORD" if refusal.code == "bad_password" else ""
        raise Failure(f"{refusal.message}{'' if password else advice}") from None
    except (ConnectionFailed, IdentityError) as error:
        raise Failure(error) from None


def _room_source(table: TableFlags, address: Address) -> joining.RoomSource:
    if table.challenge is not None:
        if address.room or any(table._replace(challenge=None)):
            raise Failure(
                "--challenge plays standard duels of REST: give only a server's address, and --games"
            )
        return joining.Challenging(table.challenge)
    if table.ladder:
        return _quick_matches(table, address)
    if address.room:
        if any(table):
            raise Failure(
                "the host sets an invitation's table: drop --against, --game, --option, --pack, --seats"
            )
        return joining.invited
    if table.pack:
        raise Failure("--pack is for local games; pick one of a server's with --option pack=ID")
    game, taken = table.game or "rest", 1 + len(table.against)
    seats = table.seats or max(2, taken)
    check_seats(GAMES[game], seats)
    if seats < taken:
        raise Failure(f"--seats {seats} is too few for your bot and {len(table.against)} more")
    return joining.Hosting(game, table.options, table.against, seats)


def _quick_matches(table: TableFlags, address: Address) -> joining.QuickMatches:
    if address.room:
        raise Failure("--ladder takes a server's address, not an invitation to a room")
    if table.game not in (None, "rest") or table.options or table.pack or table.seats:
        raise Failure("--ladder plays standard duels of REST: drop --game, --option, --pack, --seats")
    if len(table.against) > 1:
        raise Failure("--ladder plays duels, so it takes --against once at most")
    return joining.QuickMatches(table.against[0] if table.against else None)
