"""Seats the real terminal at a position of 4 Royaumes that a test has drawn."""

from contextlib import asynccontextmanager, nullcontext
from unittest.mock import patch

from furtif.games.interface import Step
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.terminal.app import FurtifApp
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext
from furtif.terminal.widgets.dialogs import Page
from furtif.terminal.words import Words
from tests.terminal.driver import driving


@asynccontextmanager
async def playing(site, quest, language="en", size=(80, 24)):
    """Zoé plays Alec. If Mia is there, the driver's `ana` plays her."""
    client = await site.client("Zoé")
    room = await client.create("royaumes", pace="instant")
    ana = await site.player("Ana") if len(quest.state.heroes) > 1 else None
    if ana:
        await ana.ok("join", room=room.code)
    with patch.object(RoyaumesMatch, "deal", return_value=(quest.match, Step([]))):
        await room.start()
    app = FurtifApp(AppContext(client, Words(language)), Entry(room))
    async with driving(nullcontext(app), size) as zoe:
        zoe.ana = ana
        if isinstance(app.screen, Page):
            await zoe.press("escape")
        yield zoe
