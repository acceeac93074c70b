"""Whether an adventure can always be finished. A pack with a flaw loads, but some games cannot be won."""

from collections.abc import Iterator

from furtif.games.royaumes.packs.model import (
    Kingdom,
    Pack,
    has_condition,
    items_given,
    items_needed,
    own_effects,
)
from furtif.games.royaumes.packs.problems import Problem, problem
from furtif.games.royaumes.packs.prospects import Prospects, always_sends_away, is_wall
from furtif.protocol.adventure import CardId


def flaws(pack: Pack) -> list[Problem]:
    found: list[Problem] = []
    ever_given, heroes = set(pack.start_items), [Prospects(pack, "alec"), Prospects(pack, "mia")]
    for name, kingdom in zip(pack.kingdom_ids, pack.kingdoms, strict=True):
        ace = kingdom.cards["ace"]
        ever_given.update(item for card in kingdom.cards.values() for item in items_given(card))
        never_given = list(_never_given(name, kingdom, ever_given))
        found += _walls(name, kingdom)
        for hero in heroes:
            hero.enter()
            if not hero.passes("ace"):
                unexplained = [] if never_given else [problem((name, "cards", "ace"), "out_of_reach")]
                found += list(_obstacles(pack, hero)) or unexplained
            hero.leave()
        found += [*never_given, *_spent_too_soon(name, kingdom), *_no_free_option(name, kingdom)]
        if key := always_sends_away(ace):
            found.append(problem((name, "cards", "ace", key), "ace_sends_away"))
        spent = {item for card in kingdom.needed for item in kingdom.cards[card].spends}
        ever_given = ever_given - spent | {*items_given(ace)}
    return list(dict.fromkeys(found))


def _obstacles(pack: Pack, hero: Prospects) -> Iterator[Problem]:
    """Why a hero may not pass the ace, or a card that gives what it needs, and so on."""
    name, cards = pack.kingdom_ids[hero.fragments], pack.kingdoms[hero.fragments].cards
    blocked: list[CardId] = ["ace"]
    for id in blocked:
        card, party, at = cards[id], hero.party_on(id), (name, "cards", id)
        if card.needs_fragments > party.fragments:
            yield problem((*at, "needs_fragments"), "fragments_block", held=party.fragments)
        if card.needs_hero not in (None, *party.heroes):
            yield problem((*at, "needs_hero"), "hero_blocks")
        for choice in (each for each in card.needs_choice if each not in party.remembered):
            yield problem((*at, "needs_choice"), "choice_blocks", choice=choice)
        one_of = card.needs_one_of if party.items.isdisjoint(card.needs_one_of) else []
        for item in (each for each in (*items_needed(card), *one_of) if each not in party.items):
            givers = [each for each in cards if item in items_given(cards[each]) and not hero.passes(each)]
            blocked += [each for each in givers if each not in blocked]
            yield from _why_lacking(pack, hero, item, id)


def _why_lacking(pack: Pack, hero: Prospects, item: str, needy: CardId) -> Iterator[Problem]:
    slots = {"item": item, "card": needy, "kingdom": pack.kingdom_ids[hero.fragments]}
    if losses := hero.losses_of(item, needy):
        for loss in losses:
            yield problem(loss.path, "can_be_used" if loss.path[0] == "items" else "can_be_lost", **slots)
        return
    for chapter, name in enumerate(pack.kingdom_ids[: hero.fragments + 1]):
        for id, card in pack.kingdoms[chapter].cards.items():
            if chapter == hero.fragments and not hero.passes(id):
                continue
            if any(item in each.items for option in card.choices for each in (option, *option.luck)):
                yield problem((name, "cards", id, "choices"), "item_of_some_options", **slots)
            if any(item in each.items for each in own_effects(card)):
                yield problem((name, "cards", id, "for_hero"), "item_of_one_hero", **slots)


def _walls(name: str, kingdom: Kingdom) -> Iterator[Problem]:
    walls = {
        id: key for id, card in kingdom.cards.items() if id not in ("0", "ace") and (key := is_wall(card))
    }
    if len(walls) > 1:
        yield problem((name, "cards", *list(walls.items())[1]), "walled_in", cards=tuple(walls))


def _never_given(name: str, kingdom: Kingdom, given: set[str]) -> Iterator[Problem]:
    for id, card in kingdom.cards.items():
        lacking = [
            (key, item) for key in ("needs", "spends") for item in getattr(card, key) if item not in given
        ]
        if given.isdisjoint(card.needs_one_of):
            lacking += [("needs_one_of", item) for item in card.needs_one_of]
        yield from (problem((name, "cards", id, key), "never_given", item=item) for key, item in lacking)


def _spent_too_soon(name: str, kingdom: Kingdom) -> Iterator[Problem]:
    for needy in sorted(kingdom.needed):
        for item in () if kingdom.cards[needy].otherwise.go_on else items_needed(kingdom.cards[needy]):
            givers = sum(item in items_given(card) for card in kingdom.cards.values())
            spenders = [
                each
                for each, card in kingdom.cards.items()
                if item in card.spends and each not in (needy, "ace")
            ]
            if spenders and givers <= len(spenders):
                yield problem((name, "cards", spenders[0], "spends"), "spent_too_soon", item=item, card=needy)


def _no_free_option(name: str, kingdom: Kingdom) -> Iterator[Problem]:
    """An option for each hero will do, since one of them is always there."""
    for id, card in kingdom.cards.items():
        free = (
            each for each in card.choices if not has_condition(each.model_copy(update={"needs_hero": None}))
        )
        heroes = {each.needs_hero for each in free}
        if card.choices and None not in heroes and len(heroes) < 2:
            yield problem((name, "cards", id, "choices"), "no_free_option")
