"""The first screen on a server, and what the player is told there of the time that they were away."""

from furtif.client import Client, Refused
from furtif.terminal import entering
from furtif.terminal.screens.base import GoTo
from furtif.terminal.widgets import absence
from furtif.terminal.words import Words


async def arrive(client: Client, words: Words, linked: str | None, watch: bool) -> GoTo:
    """`linked` is the room of an invitation link.

    Running the same command again is a terminal's reload, so a link does not undo a removal.
    """
    exits = {each.room: each.why for each in client.exits if each.room not in client.rooms}
    entry = None if linked else entering.awaited(client)
    if linked:
        try:
            entry = await entering.by_code(client, linked, watch, unasked=True)
        except Refused as refusal:
            if refusal.code == "removed":
                exits.setdefault(linked, "removed")
            elif linked not in exits:
                raise
    news = [absence.exit_from(words, code, why) for code, why in exits.items()]
    if linked and exits.get(linked) in ("removed", "refused", "replaced"):
        news.append(words.say("away.go_back", code=linked))
    if entry:
        freed = await entering.leave_the_others(client, entry)
        news += [words.say("gone.free", code=code) for code in freed]
    return GoTo(entry, news)
