from collections.abc import Callable
from functools import cache, partial

from furtif.games.rest.cards import SQUARE, Card
from furtif.games.rest.crossing import ki
from furtif.games.rest.hard.hands import Hand, hand_of, sets_in
from furtif.games.rest.hard.scene import Scene
from furtif.games.rest.hard.worth import Prospect, worth
from furtif.games.rest.odds import rivals_in
from furtif.games.rest.state import FATAL_WOUNDS, HAND_SIZE, Path
from furtif.protocol.wire import Json

CARDS_IN_A_CROWD = HAND_SIZE + 1
"""Battles come so often there that hands stay close to this."""
_SPENT_IN_A_BATTLE = 2


class Outlook:
    """The bot's chance to win the match, for each way that this turn can end."""

    def __init__(self, view: Json) -> None:
        self.me: int = view["seat"]
        self.rivals = rivals_in(view)
        self.duel = len(self.rivals) == 1
        self._wounds: int = view["players"][self.me]["wounds"]
        self._their_wounds = tuple(player["wounds"] for player in self.rivals.values())
        cards = sum(player["cards"] for player in self.rivals.values()) / len(self.rivals)
        self._their_cards = max(0, round(cards) - (view["phase"] == "move"))

    def at_peace(self, kept: list[Card], position: Card, mine: Path) -> Callable[[Scene], float]:
        """For a move of the bot's: the worth of a scene in which it does not have to fight."""
        hand, draws = hand_of(kept), ki(mine.momentum)
        unhurt = partial(Prospect, hand, draws, self._wounds, mine.end)
        if not self.duel:
            quiet = worth(unhurt((), self._their_wounds, CARDS_IN_A_CROWD, 0))
            watching = self._after_their_wound(hand, draws, mine.end)
            return lambda scene: watching if scene.crossers else quiet
        stealthy, (rival,) = stealthy_squares(kept, position), self.rivals

        @cache
        def facing(square: int, momentum: int) -> float:
            return worth(unhurt(stealthy, self._their_wounds, self._their_cards + ki(momentum), square))

        return lambda scene: facing(scene.paths[rival].end, scene.paths[rival].momentum)

    def after_battle(self, square: int) -> Callable[[Hand, bool], float]:
        """For a battle that the bot fights on `square`: the worth of the hand left, wounded or not."""

        @cache
        def after(hand: Hand, wounded: bool) -> float:
            wounds = self._wounds + wounded
            if wounds == FATAL_WOUNDS:
                return 0
            draws = max(0, HAND_SIZE + wounds - sum(size for size, _ in sets_in(hand)))
            if not wounded:
                return self._after_their_wound(hand, draws, square)
            cards = self._refilled(self._their_wounds[0])
            return worth(Prospect(hand, draws, wounds, 0, (), self._their_wounds, cards, 0))

        return after

    def _after_their_wound(self, hand: Hand, draws: int, square: int) -> float:
        """Any rival is as likely as another to be the one."""
        total = 0.0
        for before in range(FATAL_WOUNDS):
            if alike := self._their_wounds.count(before):
                left = list(self._their_wounds)
                left.remove(before)
                if before + 1 < FATAL_WOUNDS:
                    left.append(before + 1)
                cards = self._refilled(1)
                total += alike * worth(Prospect(hand, draws, self._wounds, square, (), tuple(left), cards, 0))
        return total / len(self._their_wounds)

    def _refilled(self, wounds: int) -> int:
        """The cards that a rival will hold after a battle."""
        if not self.duel:
            return CARDS_IN_A_CROWD
        return max(HAND_SIZE + wounds, self._their_cards - _SPENT_IN_A_BATTLE)


def stealthy_squares(hand: list[Card], position: Card) -> tuple[int, ...]:
    return tuple([SQUARE[card] for card in hand if card[1] == position[1] and card in SQUARE])
