from furtif.client import Action, Prompt
from furtif.protocol.rest import Block, Dodge, Move, Strike

Item = str | int
"""A card, or a seat to dodge."""


def items_of(action: Action | None) -> frozenset[Item]:
    match action:
        case Move() | Block():
            return frozenset([action.card])
        case Strike():
            return frozenset(action.cards)
        case Dodge():
            return frozenset(action.seats)
    return frozenset()


class Picker:
    """The action that a player is about to confirm. It is one of the prompt's legal ones, or none.

    A new prompt starts with none, so that a held Enter or a double click cannot answer it unseen.
    In the lesson, only the action that is taught can be picked.
    """

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self.action: Action | None = None
        self._offered = [prompt.advice.action] if prompt.advice else prompt.legal
        self._by_items = {items_of(action): action for action in self._offered}
        self.usable: frozenset[Item] = frozenset().union(*self._by_items)

    @property
    def picked(self) -> frozenset[Item]:
        return items_of(self.action)

    @property
    def refusal(self) -> Action | None:
        """The legal action that uses nothing: to yield, or to dodge nobody."""
        return self._by_items.get(frozenset())

    def step(self, by: int) -> None:
        self._step_among([action for items, action in self._by_items.items() if items] or self._offered, by)

    def step_in_rank(self, rank: str) -> None:
        """The next action that plays cards of a rank, the largest set first."""
        sets = [items for items in self._by_items if any(str(item)[:-1] == rank for item in items)]
        if sets:
            self._step_among([self._by_items[items] for items in sorted(sets, key=len, reverse=True)], 1)

    def _step_among(self, actions: list[Action], by: int) -> None:
        index = actions.index(self.action) + by if self.action in actions else min(by, 0)
        self.action = actions[index % len(actions)]

    def toggle(self, item: Item) -> None:
        """Add or drop an item if that gives a legal set; else take the nearest set that has it."""
        wanted = self.picked ^ {item}
        if item in self.picked:
            self.action = self._by_items.get(wanted) if wanted else None
        elif item in self.usable:
            holding = (items for items in self._by_items if item in items)
            self.action = self._by_items[min(holding, key=lambda items: (len(items ^ wanted), len(items)))]
