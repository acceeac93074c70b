"""A whole adventure, rebuilt from what a seat has seen. The deck and the luck to come are drawn by lot.

unseen_pack   a stand-in for a pack that the seat does not have
recalling     what the events tell and the view does not
resuming      what is left of the turn
"""

from random import Random

from furtif.games.interface import Observation
from furtif.games.royaumes import chapters, hearts
from furtif.games.royaumes.imagining import recalling, resuming
from furtif.games.royaumes.imagining.unseen_pack import pack_around
from furtif.games.royaumes.packs import own_pack
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.state import Hero, State
from furtif.games.royaumes.view import public_view
from furtif.protocol.adventure import CARD_IDS
from furtif.protocol.royaumes import HeroView, RoyaumesView, Tile
from furtif.protocol.shuffle import Stream


def imagine(observation: Observation, pack: Pack | None, rng: Random) -> State:
    """With no `pack`: our own if all that is in view is as it has it, and otherwise a stand-in."""
    view = RoyaumesView.model_validate(observation.view)
    state = _if_it_fits(pack or own_pack(), view, rng)
    if state:
        recalling.earlier_attempts(state, observation.events)
        return _resumed(state, view, observation, rng)
    if pack:
        raise ValueError("the pack is not the one that is being played: the view shows something else")
    # Only the prices in a prompt can show that a pack shares fairly.
    state = _resumed(_as_shown(pack_around(view, "ask"), view, rng), view, observation, rng)
    if resuming.has_the_prices_of(state, observation.prompt):
        return state
    return _resumed(_as_shown(pack_around(view, "fair"), view, rng), view, observation, rng)


def _resumed(state: State, view: RoyaumesView, observation: Observation, rng: Random) -> State:
    recalling.this_attempt(state, observation.events, view.turns_left is not None, observation.prompt["kind"])
    resuming.resume(state, observation.prompt, observation.events, rng)
    return state


def _if_it_fits(pack: Pack, view: RoyaumesView, rng: Random) -> State | None:
    if (pack.title, pack.kingdom_ids) != (view.story.title, view.kingdoms) or view.gear.keys() - pack.gear:
        return None
    state = _as_shown(pack, view, rng)
    not_yet_known = {"seat": view.seat, "active": view.active, "choosing": view.choosing}
    return state if RoyaumesView.model_validate(public_view(state) | not_yet_known) == view else None


def _as_shown(pack: Pack, view: RoyaumesView, rng: Random) -> State:
    seed = rng.randbytes(16).hex()
    heroes = [_hero(each) for each in view.heroes]
    state = State(
        pack, heroes, view.retries, Stream(seed, "deck"), Stream(seed, "luck"), view.fragments, view.turn
    )
    state.revealed, state.remembered = tuple(view.revealed), tuple(view.remembered)
    state.resolving, state.face_up = view.resolving, view.top is not None
    if view.turns_left is not None:
        state.idle_turns = chapters.STALLED_AFTER + 1 - view.turns_left
    for hero, shown in zip(heroes, view.heroes, strict=True):
        for harm in hearts.HARMS:
            hero.spared[harm] = max(0, hearts.defence(state, hero, harm).spares - shown.spared.get(harm, 0))
    for tile in view.tiles:
        _lay(state, tile)
    seen = {tile.id for tile in view.tiles}
    unseen = [card for card in CARD_IDS if card not in seen]
    rng.shuffle(unseen)
    state.deck = [*([view.top] if view.top else []), *sorted(unseen, key=lambda card: card == "ace")]
    return state


def _hero(shown: HeroView) -> Hero:
    hero = Hero(shown.id, shown.seat, shown.hearts, tuple(shown.items), tuple(shown.bonuses), shown.xp)
    hero.at, hero.came_from = shown.at, shown.came_from
    hero.plan = shown.plan.model_dump() if shown.plan else None
    return hero


def _lay(state: State, tile: Tile) -> None:
    card = state.cards[tile.id]
    if tile.x is not None and tile.y is not None:
        state.spots[tile.id] = (tile.x, tile.y)
    if tile.visited:
        state.visited.add(tile.id)
    if tile.passed:
        state.passed.add(tile.id)
    if tile.chosen is not None:
        state.chosen[tile.id] = tile.chosen
    state.given.update((tile.id, reward) for reward in tile.given)
    state.given_to.update((tile.id, hero) for hero in tile.given_to)
    if tile.card.text != card.text:
        state.told[tile.id] = next(
            (n for n, each in enumerate(card.texts) if each.text == tile.card.text), None
        )
