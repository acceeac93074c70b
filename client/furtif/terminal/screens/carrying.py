"""The ways to be the same player on another device, or at another address."""

from functools import partial

from rich.text import Text

from furtif.terminal.screens.base import BaseScreen
from furtif.terminal.widgets.dialogs import Confirmation, ExplainedItem, ExplainedMenu, Page
from furtif.terminal.words import GOLD, RED, plain


def show_carrying(screen: BaseScreen) -> None:
    say = screen.words.say
    revoke = partial(screen.attempt, partial(_revoke, screen))
    effect = say("key.revoke.effect")
    confirm = Confirmation(screen.words, effect, say("do.back"), say("key.revoke.confirm"), revoke)
    items = [
        ExplainedItem(
            say("carry.get"), partial(screen.attempt, partial(_show_code, screen)), say("carry.how")
        ),
        ExplainedItem(
            say("key.get"), partial(screen.attempt, partial(_show_key, screen)), say("key.why.terminal")
        ),
        ExplainedItem(say("key.revoke"), lambda: screen.app.push_screen(confirm), effect),
    ]
    screen.app.push_screen(ExplainedMenu(screen.words, say("carry.title"), items))


async def _show_code(screen: BaseScreen) -> None:
    client, say = screen.visit.client, screen.words.say
    code = await client.transfer()
    command = plain(f"furtif play {client.address} --code {code}", "bold")
    _show(screen, say("carry.title"), plain(code, f"bold {GOLD}"), say("carry.how"), command)


async def _show_key(screen: BaseScreen) -> None:
    key, say = await screen.visit.client.make_key(), screen.words.say
    command = plain(f"furtif play LINK --code {key}", "bold")
    parts = plain(key, f"bold {GOLD}"), say("key.keep.terminal"), command, say("key.secret", style=RED)
    _show(screen, say("key.title"), *parts)


async def _revoke(screen: BaseScreen) -> None:
    await screen.visit.client.revoke_key()
    _show(screen, screen.words.say("key.title"), screen.words.say("key.revoked"))


def _show(screen: BaseScreen, title: Text, *paragraphs: Text) -> None:
    screen.app.push_screen(Page(screen.words, title, Text("\n\n").join(paragraphs)))
