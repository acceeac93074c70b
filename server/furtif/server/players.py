"""Identities. A token is kept only as its hash."""

import hashlib
import secrets

from furtif.protocol.errors import Refusal
from furtif.protocol.requests import Hello
from furtif.protocol.text import checked_name
from furtif.server.journal import Journal
from furtif.server.runner import store_failed
from furtif.server.store.interface import Player, Store


async def identify(hello: Hello, store: Store, journal: Journal) -> tuple[Player, str]:
    """The player and their token. A new one is durable before it is handed out."""
    if hello.token is None:
        if hello.name is None:
            raise Refusal("bad_message", "'name': Field required")
        token, known = secrets.token_urlsafe(32), None
        player = Player(secrets.token_hex(8), checked_name(hello.name), _hash(token))
    else:
        token, known = hello.token, await store.player(_hash(hello.token))
        if known is None:
            raise Refusal("bad_token", "this server does not know that token")
        player = known if hello.name is None else known._replace(name=checked_name(hello.name))
    if player != known and not await journal.write(player):
        raise store_failed()
    return player, token


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
