"""The line under the heroes: a vote to give up, or else what a house bot means to do."""

from rich.text import Text

from furtif.client import Intent, Room
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, plain


def remark(reading: ViewText, room: Room) -> Text:
    if room.state.result:
        return Text()
    return _vote(reading, room) or _intent(reading, room.state.intent)


def _vote(reading: ViewText, room: Room) -> Text:
    voter = next((seat for seat in room.info.seats if seat.gives_up), None)
    if voter is None:
        return Text()
    key = "notice.gives_up" if room.seat is None else "royaumes.vote"
    variant = "you" if voter.seat == room.seat else None
    return reading.words.say(key, variant, f"bold {GOLD}", name=plain(voter.name))


def _intent(reading: ViewText, intent: Intent | None) -> Text:
    words, view = reading.words, reading.view
    if intent is None or (key := f"royaumes.intent.{intent.what}") not in words.catalogue:
        return Text()
    hero = next((number for number, hero in enumerate(view.heroes) if hero.seat == intent.seat), 0)
    title = next((words.pick(tile.card.title) for tile in view.tiles if tile.id == intent.at), None)
    said = words.say(key, "at" if title else None, "italic", card=title)
    return words.say("royaumes.says", name=reading.hero(hero), words=said)
