"""Players' accounts: identity and bans. Tokens, codes and keys are kept only as their hashes."""

import hmac
import secrets
import textwrap

from furtif.protocol.deals import hash_of
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import CODE_ALPHABET, KEY_LENGTH, TRANSFER_LENGTH
from furtif.protocol.requests import Hello
from furtif.protocol.text import checked_name
from furtif.protocol.wire import Json
from furtif.server.runtime.refusals import store_failed
from furtif.server.runtime.services import Services
from furtif.server.store.interface import (
    Ban,
    Change,
    Exit,
    ExitForgotten,
    Key,
    KeyRevoked,
    Pardon,
    Player,
    Token,
    Transfer,
)
from furtif.server.store.queries import Store
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection

TRANSFER_SECONDS = 600
RESTORED_FOR = 24 * 3600
"""Seconds for which `hello` brings back a room that has no game in progress."""
MOST_RESTORED = 100
SAVED_GAMES_SHOWN = 20
_NAMES_SHOWN = 5
_SIGNED_OUT = "signed out from another device"


class Accounts:
    def __init__(self, store: Store, services: Services, password: str | None) -> None:
        self._store, self._services, self._password = store, services, password
        self.bans: set[Ban] = set()

    async def identify(self, hello: Hello, usage: AddressUsage) -> tuple[Player, str]:
        """The player and their token. A new one is durable before it is handed out."""
        self.need_no_ban(None, usage)
        token = secrets.token_urlsafe(32) if hello.token is None else hello.token
        admission = self._password and hash_of(f"{token}:{self._password}")
        held = None if hello.token is None else await self._store.token(hash_of(token))
        if hello.token is not None and held is None:
            raise Refusal("bad_token", "this server does not know that token")
        name = await self._new_name(hello, held)
        if self._password and not (usage.is_operator or (held and held.admission == admission)):
            check_password(hello.password, self._password, usage)
        if held is None and hello.code is not None:
            held = await self._redeem(hello.code, Token(hash_of(token), "", admission), usage)
        known = held and await self._store.player(held.player)
        if not (known or name):
            raise Refusal("bad_message", "'name': Field required")
        player = known or Player(secrets.token_hex(8), "")
        self.need_no_ban(player.id, usage)
        player = Player(player.id, name or player.name, player.program if hello.bot is None else hello.bot)
        changes: list[Change] = [] if player == known else [player]
        if held is None or (admission and held.admission != admission):
            changes.append(Token(hash_of(token), player.id, admission))
        if changes:
            await self._write(*changes)
        return player, token

    def need_no_ban(self, player: str | None, usage: AddressUsage) -> None:
        if any(ban.player == player or ban.address == usage.address for ban in self.bans):
            raise Refusal("barred", "the operator has barred you from this server")

    async def transfer(self, player: str) -> str:
        code = _new_code(TRANSFER_LENGTH)
        await self._write(
            Transfer(player, hash_of(code), self._services.clock.unix_time() + TRANSFER_SECONDS)
        )
        return _grouped(code)

    async def make_key(self, player: str) -> str:
        key = _new_code(KEY_LENGTH)
        await self._write(Key(player, hash_of(key)))
        return _grouped(key)

    async def has_key(self, player: str) -> bool:
        return await self._store.has_key(player)

    async def revoke_key(self, asker: Connection) -> None:
        """Whoever used the key has a token since, and may have made more, so all but the asker's go too."""
        await self._write(KeyRevoked(asker.player, asker.token_hash))
        for connection in self._services.delivery.connections_of(asker.player):
            if connection.token_hash != asker.token_hash:
                connection.outbox.drop(_SIGNED_OUT)

    async def drop_if_revoked(self, connection: Connection) -> None:
        """For a request that was under way: `revoke_key` could not see it, or its word is not here yet."""
        if not await self._store.token(connection.token_hash):
            connection.outbox.drop(_SIGNED_OUT)

    async def saved_games(self) -> list[Json]:
        """For the operator, who may have lost their way into them."""
        return [
            {
                "room": each.room,
                "names": await self._store.member_names(each.room, _NAMES_SHOWN),
                "played": each.unix_time,
            }
            for each in await self._store.unfinished_rooms(SAVED_GAMES_SHOWN)
        ]

    async def rooms_of(self, player: str) -> list[str]:
        """Those that `hello` brings back."""
        since = self._services.clock.unix_time() - RESTORED_FOR
        return await self._store.rooms_of(
            player, since, min(MOST_RESTORED, self._services.limits.rooms_a_player // 2)
        )

    async def exits(self, player: str) -> list[Exit]:
        return await self._store.exits(player, MOST_RESTORED)

    def forget(self, exits: list[Exit]) -> None:
        """Their player has been told. If this is lost, they are only told again."""
        if exits:
            self._services.commits.append(
                [ExitForgotten(each.player, each.room) for each in exits], lambda _: None
            )

    async def ban(self, player: str, addresses: set[str]) -> None:
        bans = {Ban(player, address) for address in ("", *addresses)}
        await self._write(*bans)
        self.bans |= bans

    async def pardon(self, player: str) -> None:
        await self._write(Pardon(player))

    async def load_bans(self) -> None:
        self.bans = set(await self._store.bans())

    async def _new_name(self, hello: Hello, held: Token | None) -> str | None:
        """Clients send their name each time, and a stored one may be older than the rule that refuses it."""
        if hello.name is None:
            return None
        try:
            return checked_name(hello.name)
        except Refusal:
            if held and (known := await self._store.player(held.player)) and known.name == hello.name.strip():
                return None
            raise

    async def _redeem(self, typed: str, token: Token, usage: AddressUsage) -> Token:
        code = "".join(filter(str.isalnum, typed)).upper()
        with usage.guessing():
            player = await self._store.redeem(hash_of(code), self._services.clock.unix_time(), token)
            if player is None:
                raise Refusal("bad_code", "that code or key is wrong, used, revoked or too old")
        return token._replace(player=player)

    async def _write(self, *changes: Change) -> None:
        if not await self._services.commits.write(*changes):
            raise store_failed()


def _new_code(length: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def _grouped(code: str) -> str:
    return "-".join(textwrap.wrap(code, 5))


def check_password(given: str | None, password: str, usage: AddressUsage) -> None:
    if given is None:
        raise Refusal("bad_password", "this server needs its password")
    with usage.guessing():
        if not hmac.compare_digest(hash_of(given), hash_of(password)):
            raise Refusal("bad_password", "that is not this server's password")
