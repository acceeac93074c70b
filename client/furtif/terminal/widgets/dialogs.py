import json
from collections.abc import Callable, Mapping, Sequence
from itertools import count, takewhile
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from furtif.protocol.limits import MAX_LINK
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import Command, CommandBar, key_of
from furtif.terminal.words import GOLD, RED, Words, plain

Item = tuple[Text, Callable[[], object] | None]


class Dialog(ModalScreen[None]):
    """The base of the small screens that open over another: a menu, a question, a page."""

    HINT: ClassVar[tuple[str, str]] = ("enter", "do.choose")
    CLOSE_LABEL = "do.back"
    AUTO_FOCUS = "*"

    def __init__(self, words: Words, heading: Text, body: Widget) -> None:
        super().__init__()
        self.words, self._heading, self._body = words, heading, body

    def compose(self) -> ComposeResult:
        bar = CommandBar()
        key, label = self.HINT
        back = Command("escape", self.words.say(self.CLOSE_LABEL), self.close)
        bar.show(self.words, [Command(key, self.words.say(label), None), back])
        with Vertical(classes="dialog"):
            yield Static(self._heading, classes="heading")
            yield self._body
            yield bar

    def on_key(self, event: events.Key) -> None:
        if self.query_one(CommandBar).press(key_of(event)):
            event.stop()

    def close(self, then: Callable[[], object] | None = None) -> None:
        if self.is_active:
            self.dismiss()
            if then:
                then()


class Menu(Dialog):
    def __init__(self, words: Words, heading: Text, items: Sequence[Item], first: int = 0) -> None:
        choices = Choices(*(label for label, _ in items))
        choices.highlighted = first
        super().__init__(words, heading, choices)
        self._items = items

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(self._items[event.option_index][1])


class Confirmation(Menu):
    """A warning and two answers. The harmless one is highlighted, so a held Enter costs nothing."""

    def __init__(self, words: Words, warning: Text, no: Text, yes: Text, then: Callable[[], object]) -> None:
        super().__init__(words, Text.assemble(warning, style=RED), [(no, None), (yes, then)])


class ExplainedItem(NamedTuple):
    label: Text
    run: Callable[[], object] | None
    effect: Text


class ExplainedMenu(Menu):
    """A menu that says, under its list, what the highlighted item does."""

    def __init__(self, words: Words, heading: Text, items: Sequence[ExplainedItem]) -> None:
        super().__init__(words, heading, [(item.label, item.run) for item in items])
        self._effects = [item.effect for item in items]
        self._effect = Static(self._effects[0], classes="effect")
        self._body = Vertical(self._body, self._effect, classes="explained")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._effect.update(self._effects[event.option_index])


class InputDialog(Dialog):
    HINT = ("enter", "do.join")

    def __init__(self, words: Words, heading: Text, then: Callable[[str], object], typed: str = "") -> None:
        super().__init__(
            words, heading, Input(typed, select_on_focus=False, max_length=MAX_LINK, compact=True)
        )
        self._then = then

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.close(lambda: self._then(event.value))


class Page(Dialog):
    """Something to read."""

    HINT = ("up", "do.scroll")
    CLOSE_LABEL = "do.close"

    def __init__(self, words: Words, heading: Text, text: Text) -> None:
        super().__init__(words, heading, VerticalScroll(Static(text)))

    def on_key(self, event: events.Key) -> None:
        if key_of(event) in ("q", "question_mark", "space"):
            event.stop()
            self.close()


def rules(words: Words, game: str, options: Mapping[str, object] | None = None) -> Page:
    """As they are with a room's `options`, or else by default."""
    keys = (f"{game}.rules.{number}" for number in count(1))
    text = Text("\n\n").join(
        Text.assemble(
            words.say(f"{key}.title", style=f"bold {GOLD}"), "\n", _rule(words, f"{key}.text", options or {})
        )
        for key in takewhile(lambda key: f"{key}.title" in words.catalogue, keys)
    )
    return Page(words, Text.assemble(words.game(game), " · ", words.say("do.rules")), text)


def _rule(words: Words, key: str, options: Mapping[str, object]) -> Text:
    """The variant for an option's value comes before that for the option, and both before the plain text."""
    for name, value in options.items():
        for variant in (f"{name}.{value if isinstance(value, str) else json.dumps(value)}", name):
            if f"{key}.{variant}" in words.catalogue:
                return plain(words(key, variant, **options))
    return words.say(key)
