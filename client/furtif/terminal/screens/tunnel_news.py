"""What a room's log says of a shared server's tunnel."""

from rich.text import Text

from furtif.client import Room
from furtif.terminal.screens.base import AppContext
from furtif.terminal.words import GOLD, RED, plain


class TunnelNews:
    """Compares the tunnel with what the log has last said of it."""

    def __init__(self, visit: AppContext, room: Room) -> None:
        self._visit, self._room = visit, room
        self._link = visit.client.links.public_url
        self._standing: list[Text] = []

    def fresh(self) -> list[Text]:
        words, client, hosting = self._visit.words, self._visit.client, self._visit.hosting
        links = client.links
        if not links.tunnel:
            return []
        standing = [hosting.carrier, hosting.trouble] if hosting else []
        if not client.online and client.is_tunnelled:
            standing.append(words.say("tunnel.lost", style=RED))
        news = [line for line in standing if line and line not in self._standing]
        if self._link and links.public_url not in (None, self._link):
            news += [words.say("tunnel.moved", style=GOLD), plain(client.invitation(self._room), "bold")]
        self._link, self._standing = links.public_url or self._link, standing
        return news
