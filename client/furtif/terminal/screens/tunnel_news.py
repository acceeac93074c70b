"""What a room's log says of a shared server's tunnel."""

from rich.text import Text

from furtif.terminal.screens.base import AppContext
from furtif.terminal.words import GOLD, RED


class TunnelNews:
    """Compares the tunnel with what the log has last said of it."""

    def __init__(self, visit: AppContext) -> None:
        self._visit = visit
        self._link = visit.client.links.public_url
        self._standing: list[Text] = []

    def fresh(self, is_at_table: bool) -> list[Text]:
        words, client, hosting = self._visit.words, self._visit.client, self._visit.hosting
        links = client.links
        if not links.tunnel:
            return []
        news = []
        if links.public_url and not self._link:
            news.append(words.say("tunnel.ready", style=GOLD))
        elif links.public_url not in (None, self._link):
            news.append(words.say("tunnel.moved", "at_table" if is_at_table else None, GOLD))
        standing = [hosting.trouble] if hosting else []
        if hosting and (self._link or links.public_url):
            standing.append(hosting.carrier)
        if not client.online and client.is_tunnelled:
            standing.append(words.say("tunnel.lost", style=RED))
        news += [line for line in standing if line and line not in self._standing]
        self._link, self._standing = links.public_url or self._link, standing
        return news
