import math
from collections.abc import Sequence
from functools import partial

from rich.text import Text

from furtif.client import Action, Event, Frame, Prompt, RestView, Result
from furtif.protocol.rest import Block, Dodge, Preview, Strike
from furtif.terminal.entering import is_lesson
from furtif.terminal.games.interface import BoardContext
from furtif.terminal.games.rest.cards import rank_of, written
from furtif.terminal.games.rest.hand import Hand
from furtif.terminal.games.rest.picker import Item, Picker, items_of
from furtif.terminal.games.rest.story import Story
from furtif.terminal.games.rest.track import LIVES, Track
from furtif.terminal.widgets import endings, seats
from furtif.terminal.widgets.commands import Command
from furtif.terminal.words import GOLD, GREEN, INK, MUTED, RED, SeatNames, dotted, fit_name

_WARN_OF_SHOWDOWN = 3
_RANK_BY_KEY = dict(zip("1234567890ajqkvdr", "A23456789TAJQKJQK", strict=True))


class RestBoard:
    """REST's `Board`: it turns prompts into questions and commands, and keys and clicks into actions."""

    def __init__(self, context: BoardContext) -> None:
        self._context, self._room, self._words = context, context.room, context.words
        self.above = Track(self._words, self._room)
        self.below = Hand(self._words, self._click)
        self._picker: Picker | None = None
        self._is_taking_back = False

    @property
    def _view(self) -> RestView:
        view = self._room.state.view
        assert isinstance(view, RestView)
        return view

    @property
    def _cast(self) -> SeatNames:
        return SeatNames(self._words, self._room.info.lineup, self._room.seat)

    @property
    def picker(self) -> Picker | None:
        """It lasts as long as its prompt, whatever the others do meanwhile."""
        prompt = self._room.prompt
        if prompt is None or self._room.state.paused:
            return None
        if self._picker is None or self._picker.prompt.id != prompt.id:
            self._picker = Picker(prompt)
        return self._picker

    def open(self) -> None:
        pass

    def commands(self) -> list[Command]:
        if self._context.act and self._room.state.can_take_back:
            return [
                Command("z", self._words.say("do.take_back"), partial(self._context.attempt, self._take_back))
            ]
        hint = Command("h", self._words.say("do.hint"), partial(self._context.attempt, self._ask_for_a_hint))
        return [hint] if self.picker and self._room.is_practice and not is_lesson(self._room) else []

    def verdict(self, result: Result) -> Text:
        style = f"bold {GREEN if self._room.seat in result.winners else GOLD}"
        won = [self._cast.does("room.won", seat, style) for seat in result.winners]
        if interrupted := endings.verdict(self._words, self._cast, result):
            won = [interrupted]
        score = (
            [seats.score(self._words, self._room.info)]
            if self._context.act and not is_lesson(self._room)
            else []
        )
        return Text("  ").join(won + score)

    def redraw(self) -> None:
        view, picker = self._view, self.picker
        self.above.show(view, self._cast, self._preview())
        self.below.display = view.seat is not None and view.players[view.seat].position is not None
        if picker and picker.prompt.kind != "dodge":
            self.below.show(view.hand, picker.picked, picker.usable)
        else:
            self.below.show(view.hand, view.chosen, None)

    def narrate(self, events: Sequence[Event]) -> list[Text]:
        return list(Story(self._words, self._cast, events).lines())

    def announce(self, events: Sequence[Event]) -> None:
        pass

    def missed(self, events: Sequence[Event]) -> list[Text]:
        return []

    def hands(self, frame: Frame) -> Text:
        rows = []
        for known in frame.private or [self._view.model_dump()]:
            cards = (written(self._words, [card]) for card in known["hand"])
            marked = (
                Text.assemble("[", text, "]") if card in known["chosen"] else Text.assemble(" ", text, " ")
                for card, text in zip(known["hand"], cards, strict=True)
            )
            rows.append(Text.assemble(" ", fit_name(self._cast.name(known["seat"]), 15), *marked))
        return Text("\n").join(rows)

    def facts(self) -> list[Text]:
        view, say = self._view, self._words.say
        facts = [say("rest.turn", turn=view.turn), say("rest.deck", count=view.deck)]
        if view.showdown_in is not None and view.phase != "over":
            style = f"bold {RED}" if view.showdown_in <= _WARN_OF_SHOWDOWN else MUTED
            key = "rest.showdown_in" if view.showdown_in else "rest.showdown"
            facts.append(say(key, style=style, count=view.showdown_in))
        return facts

    def question(self, prompt: Prompt) -> Text:
        words, view = self._words, self._view
        if prompt.race and (wait := self._room.starts_in):
            return words.say("rest.ask.countdown", count=math.ceil(wait))
        if prompt.race:
            return Text.assemble((f" {words('rest.ask.go')} ", f"reverse {GREEN} on {INK}"))
        to_beat, first = view.battle.to_beat if view.battle else [], prompt.legal[0]
        key = prompt.kind
        if key == "move" and view.showdown_in == 0:
            key = "showdown"
        elif view.battle and not isinstance(first, Strike):
            key = "block" if isinstance(first, Block) else "yield" if to_beat else "empty"
        count = len(to_beat)
        return words.say(f"rest.ask.{key}", words.plural(count), cards=written(words, to_beat), count=count)

    def choices(self, prompt: Prompt) -> tuple[Text, list[Command]]:
        picker, say = self.picker, self._words.say
        assert picker
        commands = self._dodge_commands(picker) if prompt.kind == "dodge" else []
        if picker.action:
            cards = written(self._words, [card for card in self._view.hand if card in picker.picked])
            label = say(f"rest.do.{picker.action.type}", cards=cards)
            commands.append(Command("enter", label, self._confirm, primary=True))
        if picker.refusal:
            key, what = ("f", "fight") if isinstance(picker.refusal, Dodge) else ("y", self._yielding())
            play, is_forced = partial(self._play, picker.refusal), not (picker.usable or picker.action)
            commands.append(Command(key, say(f"rest.do.{what}"), play, is_forced))
        return self._hint(picker), commands

    def press(self, key: str) -> bool:
        picker = self.picker
        if picker is None:
            return False
        if key in ("left", "right"):
            picker.step(1 if key == "right" else -1)
        elif key in _RANK_BY_KEY:
            picker.step_in_rank(_RANK_BY_KEY[key])
        else:
            return False
        self._context.redraw()
        return True

    async def _take_back(self) -> None:
        """A held key asks once."""
        if self._room.state.can_take_back and not self._is_taking_back:
            self._is_taking_back = True
            try:
                await self._room.take_back()
            finally:
                self._is_taking_back = False

    async def _ask_for_a_hint(self) -> None:
        words, action = self._words, await self._room.hint()
        if not isinstance(action, Dodge):
            cards = action.cards if isinstance(action, Strike) else map(str, items_of(action))
            advice = words.say(f"rest.do.{action.type}", cards=written(words, cards))
        elif action.seats:
            advice = Text.assemble(words("rest.do.dodge"), " ", self._cast.all_of(action.seats))
        else:
            advice = words.say("rest.do.fight")
        self._context.note(words.say("rest.advice", style=GREEN, action=advice))

    def _yielding(self) -> str:
        """The end of the key of the label that says what a yield costs."""
        view = self._view
        is_last_life = view.seat is not None and view.players[view.seat].wounds == LIVES - 1
        return "yield.out" if is_last_life else "yield.wound"

    def _dodge_commands(self, picker: Picker) -> list[Command]:
        threats = sorted(seat for seat in picker.usable if isinstance(seat, int))
        commands = []
        for key, seat in enumerate(threats, 1):
            name = self._cast.name(seat)
            label = Text.assemble(
                "[x] " if seat in picker.picked else "[ ] ",
                fit_name(name, min(name.cell_len, 24 // len(threats))),
            )
            commands.append(Command(str(key), label, partial(self._toggle, seat)))
        return commands

    def _preview(self) -> Preview | None:
        picker = self.picker
        previews = picker.prompt.previews if picker else []
        return next((each for each in previews if picker and each.card in picker.picked), None)

    def _hint(self, picker: Picker) -> Text:
        words = self._words
        if preview := self._preview():
            move = words.say("rest.hint.move", **preview.model_dump(include={"square", "momentum", "ki"}))
            stealthy = words.say("rest.hint.stealthy", style=f"bold {GREEN}")
            return dotted([move, stealthy]) if preview.stealthy else move
        if picker.prompt.advice and not picker.action:
            return self._how_to_pick(picker)
        if picker.prompt.kind == "dodge":
            return words.say("rest.hint.dodge", style=MUTED) if len(picker.usable) == 1 else Text()
        if picker.action or not picker.usable:
            return Text()
        if picker.refusal:  # whose label leaves little room
            return words.say("rest.hint.answer", style=MUTED)
        if isinstance(picker.prompt.legal[0], Strike):
            order = "10…2 " + " ".join(rank_of(words, rank) for rank in "AJQK")
            return words.say("rest.hint.lead", style=MUTED, order=order)
        return words.say("rest.hint.pick", style=MUTED)

    def _how_to_pick(self, picker: Picker) -> Text:
        """The keys that play what the lesson teaches."""
        words, cards = self._words, [card for card in self._view.hand if card in picker.usable]
        if not cards:
            return words.say("rest.hint.taught_dodge")
        key = Text(rank_of(words, cards[0])[-1].lower(), f"bold {GOLD}")
        return words.say("rest.hint.taught", key=key, cards=written(words, cards))

    def _click(self, card: str) -> None:
        """A second click plays a move. In a battle it drops the card from the set."""
        picker = self.picker
        self.below.screen.set_focus(None)
        if picker and picker.prompt.kind == "move" and card in picker.picked:
            self._confirm()
        else:
            self._toggle(card)

    def _toggle(self, item: Item) -> None:
        if picker := self.picker:
            picker.toggle(item)
            self._context.redraw()

    def _confirm(self) -> None:
        if (picker := self.picker) and picker.action:
            self._play(picker.action)

    def _play(self, action: Action) -> None:
        if (picker := self.picker) and self._context.act:
            if picker.prompt.race and self._room.starts_in:
                self._context.note(self._words.say("rest.false_start", style=RED))
            picker.action = None
            self._context.act(action, picker.prompt)
