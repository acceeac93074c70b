"""Events as lines of the log, and as the pages of story between chapters."""

from collections.abc import Sequence

from rich.text import Text

from furtif.client import Event
from furtif.protocol import royaumes as r
from furtif.protocol.adventure import Name, Prose
from furtif.protocol.wire import TimedOut
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, dotted


def told(reading: ViewText, event: Event) -> Text | None:
    words = reading.words

    def say(key: str, variant: str | None = None, style: str = "", **values: object) -> Text:
        hero = getattr(event, "hero", None)
        name = Text() if hero is None else reading.hero(hero)
        return words.say(f"royaumes.log.{key}", variant, style, name=name, **values)

    def listed(names: Sequence[Name]) -> Text:
        return words.listed([words.pick(name) for name in names])

    match event:
        case r.ChapterBegan():
            kingdom = words.pick(event.kingdom.name)
            return say("chapter", "retry" if event.retry else None, f"bold {GOLD}", kingdom=kingdom)
        case r.Laid():
            return say("laid", event.side, MUTED, card=words.pick(event.title))
        case r.Went():
            return say(
                "went", "to_start" if event.to_start else event.way, card=words.pick(event.title, "bold")
            )
        case r.Harmed():
            variant = "spared" if not event.lost else "partly" if event.spared else None
            harm = words(f"royaumes.harm.{event.harm}")
            line = say(
                "harmed", variant, RED if event.lost else "", count=event.lost, spared=event.spared, harm=harm
            )
            return Text.assemble(line, " ", say("fell", None, f"bold {RED}")) if event.fell else line
        case r.Tested():
            key, variant = "passed" if event.passed else "failed", "items" if event.items else None
            return say(key, variant, GOLD, card=words.pick(event.title), items=listed(event.items))
        case r.Helped():
            return say("helped", items=listed(event.items), count=event.hearts)
        case r.Lucked():
            return words.pick(event.text, "italic")
        case r.Chose():
            parts = [say("chose", label=words.pick(event.label, "bold")), words.pick(event.text, "italic")]
            return Text(" ").join(filter(None, parts))
        case r.Used():
            variant = "heal" if event.heal else "tunnel" if event.tunnel else None
            return say("used", variant, GREEN, item=words.pick(event.name), count=event.heal)
        case r.Parted():
            return say("parted", "spent" if event.spent else None, GOLD, items=listed(event.items))
        case r.Gained():
            gains = [Text(f"{event.heal}♥")] if event.heal else []
            gains += [words.pick(item) for item in event.items]
            gains += [words.say("royaumes.card.xp", count=event.xp)] if event.xp else []
            return say("gained", None, GREEN, gains=words.listed(gains))
        case r.BonusWon():
            return say("bonus", None, GREEN, bonus=words.pick(event.name, "bold"))
        case r.Traded():
            return say("traded", item=words.pick(event.name))
        case r.Revived():
            return say("revived", None, GREEN, count=event.hearts)
        case r.FragmentWon():
            return say(
                "fragment", None, f"bold {GOLD}", count=event.fragments, total=len(reading.view.kingdoms)
            )
        case r.ChapterLost():
            return say(f"lost.{event.why}", None, f"bold {RED}")
        case r.AdventureEnded():
            return words.say("royaumes.won" if event.won else "royaumes.lost", style=f"bold {GOLD}")
        case TimedOut():
            return say("timeout", None, GOLD)
    return None


def opening(reading: ViewText) -> list[Text]:
    pick, story, kingdom = reading.words.pick, reading.view.story, reading.view.kingdom
    return [pick(story.text), _section(reading, kingdom.name, kingdom.text), pick(story.credit, MUTED)]


def page(reading: ViewText, events: Sequence[Event]) -> list[Text]:
    """The paragraphs to stop and read when a chapter ends; none otherwise."""
    paragraphs = []
    for event in events:
        match event:
            case r.FragmentWon():
                paragraphs.append(_section(reading, event.title, event.text))
            case r.ChapterBegan() if not event.retry:
                kingdom = _section(reading, event.kingdom.name, event.kingdom.text)
                paragraphs += [kingdom] if paragraphs else opening(reading)
            case r.AdventureEnded():
                paragraphs += ending(reading, event)
        retry = isinstance(event, r.ChapterBegan) and event.retry
        if retry or isinstance(event, r.FragmentWon | r.ChapterLost | r.AdventureEnded):
            paragraphs.append(told(reading, event) or Text())
    return paragraphs


def ending(reading: ViewText, event: r.AdventureEnded) -> list[Text]:
    """The story's last page, under its title and its number if it has them."""
    words = reading.words
    heading = [words.pick(event.title, f"bold {GOLD}")] if event.title else []
    if event.won and event.endings > 1:
        heading.append(words.say("royaumes.ending", style=GOLD, number=event.ending, count=event.endings))
    lines = [line for line in (dotted(heading), words.pick(event.text)) if line]
    return [Text("\n").join(lines)] if lines else []


def _section(reading: ViewText, title: Name, text: Prose) -> Text:
    return Text.assemble(reading.words.pick(title, f"bold {GOLD}"), "\n", reading.words.pick(text))
