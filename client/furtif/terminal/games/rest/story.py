from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from furtif.client import Event
from furtif.protocol import rest as e
from furtif.protocol.wire import TimedOut
from furtif.terminal.games.rest.cards import written
from furtif.terminal.words import GOLD, MUTED, RED, SeatNames, Words, dotted


class Story:
    """The log's sentences for the events of one state."""

    def __init__(self, words: Words, cast: SeatNames, events: Sequence[Event]) -> None:
        self._words, self._cast, self._events = words, cast, events
        self._moves = {event.seat: event for event in events if isinstance(event, e.Moved)}
        self._crossings = [event for event in events if isinstance(event, e.Crossed)]
        self._battles = [event for event in events if isinstance(event, e.BattleBegan)]

    def lines(self) -> Iterator[Text]:
        """Moves, and draws, share a line: five players must still fit a small log."""
        over = isinstance(self._events[-1], e.Won)
        told = (event for event in self._events if not (over and isinstance(event, e.Drew | e.Reshuffled)))
        for _, run in groupby(told, type):
            events = list(run)
            if moves := [self._move(event) for event in events if isinstance(event, e.Moved)]:
                yield self._words.say("rest.log.moves", moves=dotted(moves))
            elif draws := [event for event in events if isinstance(event, e.Drew)]:
                yield self._words.say(
                    f"rest.log.{draws[0].why}", draws=Text(", ").join(map(self._draw, draws))
                )
            else:
                for event in events:
                    yield from self._told(event)

    def _told(self, event: Event) -> Iterator[Text]:
        words, does = self._words, self._cast.does
        match event:
            case e.Dealt():
                yield Text.assemble("══ ", words("rest.log.dealt"), " ══", style=f"bold {GOLD}")
            case e.TurnBegan():
                yield Text.assemble("── ", words("rest.turn", turn=event.turn), " ──", style=MUTED)
                if event.showdown:
                    yield words.say("rest.log.showdown", style=f"bold {RED}")
            case e.Placed() if not isinstance(self._events[0], e.Dealt):
                yield does("rest.log.placed", event.seat, square=event.square)
            case e.Shown():
                yield does("rest.log.shown", event.seat, card=written(words, [event.card]))
            case e.Crossed() if event.how != "showdown" and not any(
                self._duel(b) is event for b in self._battles
            ):
                yield self._crossing(event).append(".")
            case e.Dodged():
                key = "rest.log.dodged" if event.seats else "rest.log.no_dodge"
                yield does(key, event.seat, others=self._cast.all_of(event.seats))
            case e.Reshuffled():
                yield words.say("rest.log.reshuffled", style=MUTED)
            case e.BattleBegan():
                yield self._battle(event)
                yield from (does("rest.log.brawl", seat) for seat in event.bystanders)
            case e.QuickWon():
                yield does(f"rest.log.quick.{event.how}", event.seat)
            case e.Struck():
                key = "rest.log.led" if event.lead else "rest.log.answered"
                yield does(key, event.seat, cards=written(words, event.cards))
            case e.Blocked():
                yield does("rest.log.blocked", event.seat, cards=written(words, [event.card]))
            case e.Wounded():
                key = "rest.log.wounded" if event.to_beat else "rest.log.disarmed"
                yield does(key, event.seat, RED, cards=written(words, event.to_beat))
                if event.out:
                    yield does("rest.log.out", event.seat, f"bold {RED}")
            case e.Won():
                yield does("room.won", event.seat, f"bold {GOLD}")
            case TimedOut():
                yield does("room.timeout", event.seat, GOLD)

    def _move(self, move: e.Moved) -> Text:
        key = "moved" if move.momentum else "stayed" if move.card else "no_card"
        card = written(self._words, [move.card] if move.card else [])
        name = self._cast.or_you(move.seat)
        return self._words.say(f"rest.log.{key}", name=name, card=card, start=move.start, end=move.end)

    def _draw(self, draw: e.Drew) -> Text:
        words = self._words
        me = self._cast.me
        variant = "you" if draw.seat == me else "seen" if draw.cards and me is not None else None
        cards = written(words, draw.cards) if draw.cards else words.counted("rest.log.count", draw.count)
        told = words.say("rest.log.drew", variant, name=self._cast.name(draw.seat), cards=cards)
        return words.say("rest.log.short", draw=told) if draw.count < draw.due else told

    def _crossing(self, crossing: e.Crossed) -> Text:
        cast, fast, slow = self._cast, self._moves[crossing.seat], self._moves[crossing.other]
        return self._words.say(
            f"rest.log.{crossing.how}",
            {fast.seat: "you", slow.seat: "on_you"}.get(-1 if cast.me is None else cast.me),
            name=cast.name(fast.seat),
            other=cast.name(slow.seat),
            square=fast.end,
            fast=fast.momentum,
            slow=slow.momentum,
        )

    def _duel(self, battle: e.BattleBegan) -> e.Crossed | None:
        """The one crossing that explains a battle, so that both are told in one sentence."""
        told = (each for each in self._crossings if each.how != "showdown")
        return next((each for each in told if {each.seat, each.other} == set(battle.crossers)), None)

    def _battle(self, battle: e.BattleBegan) -> Text:
        words = self._words
        if crossing := self._duel(battle):
            cause = self._crossing(crossing)
        else:
            momentum = f" {words('rest.log.against')} ".join(map(str, battle.momentum))
            cause = words.say("rest.log.battle", names=self._cast.all_of(battle.crossers), momentum=momentum)
        if len(battle.leaders) > 1:
            return words.say("rest.log.tied", style="bold", cause=cause)
        return self._cast.does("rest.log.leads", battle.leaders[0], "bold", cause=cause)
