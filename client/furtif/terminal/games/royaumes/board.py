from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from furtif.client import Event, Frame, Prompt, Result, RoyaumesView
from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import AdventureEnded, Explore, FragmentWon, Go, Place
from furtif.terminal.games.interface import BoardContext
from furtif.terminal.games.royaumes import sheet, story
from furtif.terminal.games.royaumes.map import Map
from furtif.terminal.games.royaumes.menu import KEYS, ActionMenu
from furtif.terminal.games.royaumes.offers import MenuItem, offer_of, placed
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.widgets import endings
from furtif.terminal.widgets.commands import Command
from furtif.terminal.widgets.dialogs import Item, Menu, Page
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, SeatNames

_FRAGMENTS = 4
_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1}


class RoyaumesBoard:
    """The `Board` of 4 Royaumes: it turns prompts into a menu, and keys and clicks into actions."""

    def __init__(self, context: BoardContext) -> None:
        self._context, self._room, self._words = context, context.room, context.words
        self._heroes, self._card, self.map = Static(id="heroes"), Static(id="card"), Map(self._click_card)
        self.above = Vertical(self._heroes, Horizontal(self.map, self._card), id="realm")
        self.below = ActionMenu(self._click_offer, self._step)
        self._picked: tuple[int, int] | None = None
        """A prompt's id, and an index into its legal actions."""
        self._looked_at: tuple[int, CardId] | None = None
        """A card that the player asked to see, for as long as this `seq` lasts."""

    @property
    def _reading(self) -> ViewText:
        view = self._room.state.view
        assert isinstance(view, RoyaumesView)
        return ViewText(self._words, view)

    @property
    def _prompt(self) -> Prompt | None:
        return None if self._room.state.paused else self._room.prompt

    @property
    def _index(self) -> int | None:
        prompt = self._prompt
        return self._picked[1] if prompt and self._picked and self._picked[0] == prompt.id else None

    @property
    def offers(self) -> list[MenuItem]:
        reading, prompt = self._reading, self._prompt
        pairs = zip(prompt.legal, prompt.costs, strict=True) if prompt else ()
        return [offer_of(reading, action, cost) for action, cost in pairs]

    def open(self) -> None:
        if self._reading.view.turn == 1:
            self._read(story.opening(self._reading))

    def redraw(self) -> None:
        reading, offers, index = self._reading, self.offers, self._index
        view, picked = reading.view, None if index is None else offers[index]
        mine = (number for number, hero in enumerate(view.heroes) if hero.seat == view.seat)
        here = view.heroes[next(mine, 0) if view.active is None else view.active].at
        asked = self._looked_at[1] if self._looked_at and self._looked_at[0] == self._room.state.seq else None
        marked = asked or (picked.card if picked else None)
        ghosts = placed(view, picked.action) if picked and isinstance(picked.action, Place) else {}
        self._heroes.update(sheet.strip(reading))
        self.map.show(reading, ghosts, marked, here)
        shown = [marked] if marked else view.revealed or [view.resolving or here]
        self._card.update(self._cards(reading, shown))
        self.below.show(offers, index)

    def _cards(self, reading: ViewText, cards: list[CardId]) -> Text:
        """Two revealed cards share the panel, so their story waits until it has room, or one is looked at.

        The ace's is the end of the chapter, and is told when that comes.
        """
        roomy = len(cards) == 1 or self._card.size.height >= 15
        texts = []
        for tile in (reading.tiles[card] for card in cards):
            prose = self._words.pick(tile.card.text, "italic") if roomy and tile.id != "ace" else None
            texts.append(Text("\n").join(filter(None, [reading.heading(tile), reading.rules(tile), prose])))
        return Text("\n\n").join(texts)

    def narrate(self, events: Sequence[Event]) -> list[Text]:
        reading = self._reading
        return [line for event in events if (line := story.told(reading, event))]

    def announce(self, events: Sequence[Event]) -> None:
        self._read(story.page(self._reading, events))

    def missed(self, events: Sequence[Event]) -> list[Text]:
        ends = (event for event in events if isinstance(event, FragmentWon | AdventureEnded))
        return [self._words.pick(event.text, "italic") for event in ends if event.text]

    def hands(self, frame: Frame) -> None:
        return None

    def facts(self) -> list[Text]:
        view, words = self._reading.view, self._words
        fragments = Text.assemble(("◆" * view.fragments, GOLD), ("◇" * (_FRAGMENTS - view.fragments), MUTED))
        kingdom = Text.assemble(words.pick(view.kingdom.name), " ", fragments)
        facts = [kingdom, words.say("rest.deck", count=view.deck)]
        if view.turns_left is not None and not self._room.state.result:
            return [*facts, words.counted("royaumes.turns_left", view.turns_left, f"bold {RED}")]
        return [*facts, words.counted("royaumes.retries", view.retries, MUTED)]

    def question(self, prompt: Prompt) -> Text:
        reading = self._reading
        key = "turn" if prompt.kind == "move" and isinstance(prompt.legal[0], Explore) else prompt.kind
        question = self._words.say(f"royaumes.ask.{key}", name=reading.hero(prompt.hero or 0))
        for number, hero in enumerate(reading.view.heroes):
            if plan := hero.plan:
                card = self._words.pick(reading.tiles[plan.to].card.title) if isinstance(plan, Go) else ""
                question.append(" ").append(
                    self._words.say("royaumes.plan", plan.type, name=reading.hero(number), card=card)
                )
        return question

    def verdict(self, result: Result) -> Text:
        if interrupted := endings.verdict(self._words, SeatNames(self._words, [], None), result):
            return interrupted
        key, colour = ("royaumes.won", GREEN) if result.winners else ("royaumes.lost", RED)
        return self._words.say(key, style=f"bold {colour}")

    def choices(self, prompt: Prompt) -> tuple[Text, list[Command]]:
        say, index, commands = self._words.say, self._index, []
        if index is not None:
            commands.append(Command("enter", say("do.confirm"), self._confirm, primary=True))
        if isinstance(prompt.legal[0], Explore):
            commands.append(
                Command("e", say("royaumes.explore"), partial(self._play, prompt, 0), index is None)
            )
        if index is not None and self.offers[index].fatal:
            return say("royaumes.warning", style=f"bold {RED}"), commands
        if offers := [seat.name for seat in self._room.info.seats if seat.gives_up]:
            return say("notice.gives_up", style=GOLD, name=offers[0]), commands
        if self._reading.view.turns_left is not None:
            return say("royaumes.stalling", style=RED), commands
        return say("royaumes.hint", style=MUTED) if index is None else Text(), commands

    def commands(self) -> list[Command]:
        say, room = self._words.say, self._room
        commands = [
            Command("i", say("do.sheet"), self._show_sheets),
            Command("v", say("do.look"), self._look_at_next),
        ]
        if room.seat is not None and not room.state.result:
            commands.append(Command("g", say("do.give_up"), self._ask_to_give_up))
        return commands

    def press(self, key: str) -> bool:
        prompt = self._prompt
        if prompt and key in _STEPS:
            self._step(_STEPS[key])
        elif prompt and key in tuple(KEYS[: len(prompt.legal)]):
            self._pick(KEYS.index(key))
        else:
            return False
        return True

    def _step(self, by: int) -> None:
        if prompt := self._prompt:
            self._pick((min(by, 0) if self._index is None else self._index + by) % len(prompt.legal))

    def _pick(self, index: int) -> None:
        if prompt := self._prompt:
            self._picked, self._looked_at = (prompt.id, index), None
            self._context.redraw()

    def _click_offer(self, index: int) -> None:
        self.below.screen.set_focus(None)
        if index == self._index:
            self._confirm()
        else:
            self._pick(index)

    def _click_card(self, card: CardId) -> None:
        """A card that can be reached is picked as a move; any other is shown."""
        index = next((index for index, offer in enumerate(self.offers) if offer.card == card), None)
        if index is None:
            self._looked_at = (self._room.state.seq, card)
            self._context.redraw()
        else:
            self._click_offer(index)

    def _look_at_next(self) -> None:
        """From the newest card back to the first."""
        seq, cards = self._room.state.seq, [tile.id for tile in self._reading.view.tiles]
        last = cards.index(self._looked_at[1]) if self._looked_at and self._looked_at[0] == seq else 0
        self._looked_at = (seq, cards[last - 1])
        self._context.redraw()

    def _confirm(self) -> None:
        prompt, index = self._prompt, self._index
        if prompt is None or index is None:
            return
        play, say = partial(self._play, prompt, index), self._words.say
        if self.offers[index].fatal:
            items: list[Item] = [(say("do.back"), None), (say("royaumes.anyway"), play)]
            self._ask(say("royaumes.warning", style=RED), items)
        else:
            play()

    def _play(self, prompt: Prompt, index: int) -> None:
        self._picked = None
        assert self._context.act
        self._context.act(prompt.legal[index], prompt)

    def _ask_to_give_up(self) -> None:
        room, say = self._room, self._words.say
        offered = any(seat.gives_up and seat.seat == room.seat for seat in room.info.seats)
        answer = partial(self._context.attempt, partial(room.give_up, agree=not offered))
        heading = say("royaumes.give_up", None if self._reading.view.retries else "last")
        label = say("royaumes.go_on" if offered else "do.give_up")
        self._ask(heading, [(say("do.back"), None), (label, answer)])

    def _ask(self, heading: Text, items: list[Item]) -> None:
        self.below.app.push_screen(Menu(self._words, heading, items))

    def _show_sheets(self) -> None:
        text = sheet.sheets(self._reading, self._room.info.lineup)
        self.below.app.push_screen(Page(self._words, self._words.say("do.sheet"), text))

    def _read(self, paragraphs: list[Text]) -> None:
        """A page would take the keys from a player who is typing, so then it goes into the log."""
        if paragraphs and self.below.screen.focused:
            for paragraph in paragraphs:
                self._context.note(paragraph)
        elif paragraphs:
            title = self._words.pick(self._reading.view.story.title)
            self.below.app.push_screen(Page(self._words, title, Text("\n\n").join(paragraphs)))
