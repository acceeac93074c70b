"""A room's invitation on a screen of its own: the link, and its QR code for phones."""

import io

import segno
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Static

from furtif.client import Client, Room
from furtif.client.address import Address
from furtif.protocol.invitations import invitation_link
from furtif.protocol.limits import MAX_LINK
from furtif.terminal.widgets.commands import Command, CommandBar, key_of
from furtif.terminal.words import GOLD, MUTED, RED, Words, plain


def tunnel_status(words: Words, client: Client) -> Text:
    """Why friends far away have no link. Empty if they have one, or the server is not shared."""
    status = client.links.tunnel
    if status in (None, "open"):
        return Text()
    return words.say(f"tunnel.{status}", "short", style=RED if status == "down" else MUTED)


def nearby_link(client: Client, room: Room) -> str | None:
    """The link for the server's own network, if the room's invitation is another."""
    links = client.links
    return invitation_link(links.lan_url, room.code) if links.lan_url and links.public_url else None


def qr_code(link: str) -> Text:
    drawn = io.StringIO()
    segno.make_qr(link, error="L").terminal(drawn, compact=True, border=2)
    return Text(drawn.getvalue().rstrip("\n"), "#ffffff on #000000", no_wrap=True)


class InvitationScreen(ModalScreen[None]):
    """It follows the link as it changes."""

    def __init__(self, words: Words, client: Client, room: Room) -> None:
        super().__init__()
        self._words, self._client, self._room = words, client, room
        self._shows_nearby = False
        self._link, self._qr, self._help = Static(id="link"), Static(id="qr"), Static(id="how")
        self._bar = CommandBar("commands")

    def compose(self) -> ComposeResult:
        yield self._link
        yield Horizontal(self._qr, self._help)
        yield self._bar

    def on_mount(self) -> None:
        self._stop_listening = self._client.listen(lambda _: self._redraw())
        self._redraw()

    def on_unmount(self) -> None:
        self._stop_listening()

    def on_key(self, event: events.Key) -> None:
        if self._bar.press(key_of(event)):
            event.stop()

    def _redraw(self) -> None:
        words, client = self._words, self._client
        nearby = nearby_link(client, self._room)
        link = nearby if nearby and self._shows_nearby else client.invitation(self._room)
        is_public = link != nearby and link.startswith("https:")
        parts = [tunnel_status(words, client)]
        if Address.parse(link).is_loopback:
            link = ""
            parts += [] if client.links.tunnel else [words.say("web.unreachable")]
        else:
            parts += [words.say("invite.anywhere" if is_public else "invite.nearby"), words.say("invite.how")]
        code = plain(self._room.code, f"bold {GOLD}")
        parts.append(Text.assemble(words.say("room.code", style=MUTED), "  ", code))
        self._link.update(plain(link, "bold"))
        can_draw = link and len(link) <= MAX_LINK and link.isascii()
        self._qr.update(qr_code(link) if can_draw else "")
        self._help.update(Text("\n\n").join(filter(None, parts)))
        other = words.say("invite.show_nearby" if is_public else "invite.show_anywhere")
        commands = [Command("w", other, self._flip)] if nearby else []
        self._bar.show(words, [*commands, Command("escape", words.say("do.close"), self._close)])

    def _flip(self) -> None:
        self._shows_nearby = not self._shows_nearby
        self._redraw()

    def _close(self) -> None:
        if self.is_active:
            self.dismiss()
