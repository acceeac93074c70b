"""How a bot on the ladder takes challenges, between its quick matches."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from furtif.client import Challenge, Client, Refused, Room
from furtif.protocol.games import DEFAULT_GAME

SITS_WITHIN = 20.0
"""Seconds for which a bot that has accepted waits for its challenger."""


def _pending(client: Client) -> Challenge | None:
    return next((each for each in client.challenges if each.game == DEFAULT_GAME), None)


async def accept_any(client: Client) -> Room | None:
    if challenge := _pending(client):
        try:
            room = await client.accept(challenge)
        except Refused as refusal:
            if refusal.code != "no_challenge":
                raise
        else:
            print(f"Accepted the challenge of {challenge.challenger.name}.")
            return room
    return None


async def until_challenger_sits(room: Room, has_begun: Callable[[], object]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(room.until(has_begun), SITS_WITHIN)


async def until_paired_or_challenged(client: Client, room: Room, has_begun: Callable[[], object]) -> None:
    challenged = asyncio.Event()
    stop_listening = client.listen(lambda _: challenged.set() if _pending(client) else None)
    waits = [asyncio.create_task(room.until(has_begun)), asyncio.create_task(challenged.wait())]
    try:
        if not _pending(client):
            for done in (await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED))[0]:
                done.result()
        if len(room.info.seats) > 1:  # the challenge must wait
            await waits[0]
    finally:
        stop_listening()
        for each in waits:
            each.cancel()
