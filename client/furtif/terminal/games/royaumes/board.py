from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from furtif.client import Event, Frame, Prompt, Result, RoyaumesView
from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import AdventureEnded, ChapterBegan, Chose, Explore, FragmentWon, Go
from furtif.terminal.games.interface import BoardContext
from furtif.terminal.games.royaumes import remarks, sheet, story
from furtif.terminal.games.royaumes.map import Map
from furtif.terminal.games.royaumes.menu import KEYS, ActionMenu
from furtif.terminal.games.royaumes.offers import MenuItem, closed_options, offers
from furtif.terminal.games.royaumes.panel import READ_KEY, CardPanel
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.widgets import endings
from furtif.terminal.widgets.commands import Command
from furtif.terminal.widgets.dialogs import Item, Menu, Page
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, SeatNames

_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1}


class RoyaumesBoard:
    """The `Board` of 4 Royaumes: it turns prompts into a menu, and keys and clicks into actions."""

    def __init__(self, context: BoardContext) -> None:
        self._context, self._room, self._words = context, context.room, context.words
        self._heroes, self._deck = Static(id="heroes"), Static(id="deck")
        self.map, self._panel = Map(self._click_card), CardPanel(self._words)
        table = Horizontal(Vertical(self.map, self._deck, id="ground"), self._panel)
        self.above = Vertical(self._heroes, table, id="realm")
        self.below = ActionMenu(self._click_offer, self._step)
        self._picked: tuple[int, int] | None = None
        """A prompt's id, and an index into its legal actions."""
        self._looked_at: tuple[int, CardId] | None = None
        """A card that the player asked to see, for as long as this `seq` lasts."""
        self._outcome: Chose | None = None
        """The player's last choice, whose story stays beside the map until their next action."""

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
        return offers(self._reading, prompt) if (prompt := self._prompt) else []

    def open(self) -> None:
        if self._reading.view.turn == 1:
            self._read(story.opening(self._reading))

    def redraw(self) -> None:
        reading, items, index, prompt = self._reading, self.offers, self._index, self._prompt
        view, picked = reading.view, None if index is None else items[index]
        mine = (number for number, hero in enumerate(view.heroes) if hero.seat == view.seat)
        here = view.heroes[next(mine, 0) if view.active is None else view.active].at
        asked = self._looked_at[1] if self._looked_at and self._looked_at[0] == self._room.state.seq else None
        marked = asked or (picked.card if picked else None)
        ghosts = {each.card: (each.x, each.y) for each in picked.lays} if picked else {}
        players = SeatNames(self._words, self._room.info.lineup, view.seat)
        lines = [sheet.strip(reading, players), Text(" ") + (remark := remarks.remark(reading, self._room))]
        self._heroes.update(Text("\n").join(lines if remark else lines[:1]))
        self.map.show(reading, ghosts, marked, here)
        self._deck.display = view.top is not None
        if view.top:
            top = reading.title(reading.tiles[view.top])
            self._deck.update(self._words.say("royaumes.on_the_deck", style=MUTED, card=top))
        is_choosing = bool(prompt and prompt.kind == "choice")
        outcome = self._outcome if self._outcome and self._outcome.card in reading.tiles else None
        if marked or view.revealed:
            self._panel.show_cards(reading, [marked] if marked else view.revealed)
        elif is_choosing and view.resolving:
            question = self._words.pick(reading.tiles[view.resolving].card.text, "italic")
            self._panel.show_story(reading, view.resolving, question)
        elif outcome:
            self._panel.show_story(reading, outcome.card, Text().join(self.narrate([outcome])))
        else:
            self._panel.show_cards(reading, [view.resolving or here])
        closed = closed_options(reading, prompt) if prompt else []
        self.below.show([item.line for item in items], closed, index, is_choosing)

    def narrate(self, events: Sequence[Event]) -> list[Text]:
        reading = self._reading
        return [line for event in events if (line := story.told(reading, event))]

    def announce(self, events: Sequence[Event]) -> None:
        reading = self._reading
        chosen = [event for event in events if isinstance(event, Chose) and event.text]
        page = story.page(reading, events)
        if any(isinstance(event, ChapterBegan | AdventureEnded) for event in events):
            # The map is cleared, so the page tells the last choice, after the ace's story if there is one.
            at = int(any(isinstance(event, FragmentWon) for event in events))
            page[at:at], self._outcome = self.narrate(chosen), None
        else:
            self._outcome = next(filter(self._concerns_me, reversed(chosen)), self._outcome)
        self._read(page)

    def _concerns_me(self, chose: Chose) -> bool:
        view = self._reading.view
        there = (
            hero for number, hero in enumerate(view.heroes) if number == chose.hero or hero.at == chose.card
        )
        return any(hero.seat == view.seat for hero in there)

    def missed(self, events: Sequence[Event]) -> list[Text]:
        lines = [self._words.pick(each.text, "italic") for each in events if isinstance(each, FragmentWon)]
        ends = (story.ending(self._reading, each) for each in events if isinstance(each, AdventureEnded))
        return [*filter(None, lines), *next(ends, [])]

    def hands(self, frame: Frame) -> None:
        return None

    def facts(self) -> list[Text]:
        view, words = self._reading.view, self._words
        to_find = len(view.kingdoms) - view.fragments
        fragments = Text.assemble(("◆" * view.fragments, GOLD), ("◇" * to_find, MUTED))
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
        if key == READ_KEY:
            self._panel.open_in_full()
        elif prompt and key in _STEPS:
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
        self._picked = self._outcome = None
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
