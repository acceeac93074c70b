"""What plays, but probably not as its author meant."""

from collections.abc import Iterator

from furtif.games.royaumes.packs.model import Pack, items_given
from furtif.games.royaumes.packs.problems import Path, Problem, problem
from furtif.protocol.adventure import AdventureCard, Encounter

_REWARDS = ("items", "heal", "xp", "choices", "luck", "apart", "for_hero")


def notes(pack: Pack) -> Iterator[Problem]:
    items, remembered = set(pack.start_items), set[str | None]()
    for fragments, (name, kingdom) in enumerate(zip(pack.kingdom_ids, pack.kingdoms, strict=True)):
        if key := next((each for each in _REWARDS if _is_set(kingdom.cards["0"], each)), None):
            yield problem((name, "cards", "0", key), "start_rewards")
        for card in kingdom.cards.values():
            items.update(items_given(card))
            remembered.update(option.remember for option in card.choices)
        for id, card in kingdom.cards.items():
            # A card's own condition is a flaw instead, if it lacks an item or the ace depends on it.
            parts: list[tuple[Path, Encounter]] = [
                (("choices", n), each) for n, each in enumerate(card.choices)
            ]
            for path, part in parts if id in kingdom.needed else [((), card), *parts]:
                unmet = {
                    "needs_fragments": part.needs_fragments > fragments,
                    "needs_choice": not remembered.issuperset(part.needs_choice),
                    "needs": part is not card and not items.issuperset(part.needs),
                    "spends": part is not card and not items.issuperset(part.spends),
                }
                yield from (problem((name, "cards", id, *path, k), "never_met") for k in unmet if unmet[k])


def _is_set(card: AdventureCard, key: str) -> bool:
    default = AdventureCard.model_fields[key].get_default(call_default_factory=True)
    return bool(getattr(card, key) != default)
