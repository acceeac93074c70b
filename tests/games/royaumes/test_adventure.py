"""Our own pack is whole, and built as it is meant to be."""

import pytest
from rich.cells import cell_len

from furtif.games.royaumes.packs import own_pack, read_pack, shipped
from furtif.games.royaumes.packs.model import items_needed
from furtif.games.royaumes.simulation import play

PACK = own_pack()
CARDS = [card for kingdom in PACK.kingdoms for card in kingdom.cards.values()]


def test_it_has_no_flaw():
    assert read_pack(shipped("bell"))[1] == []


def test_all_72_cards_are_their_own_in_both_languages():
    for part in ("title", "text"):
        assert (
            len({getattr(getattr(card, part), language) for card in CARDS for language in ("en", "fr")})
            == 144
        )
    assert len({card.emblem for card in CARDS}) == 72
    assert all(
        cell_len(card.emblem) == 2 and max(len(card.text.en), len(card.text.fr)) <= 150 for card in CARDS
    )


@pytest.mark.parametrize("kingdom", PACK.kingdoms, ids=lambda kingdom: kingdom.name.en)
def test_each_kingdom_has_its_lock_ladders_tunnel_gamble_and_a_reason_to_split_up(kingdom):
    cards = kingdom.cards
    assert items_needed(cards["ace"]) == cards["9"].items
    finds = [cards[each] for each in kingdom.needed - {"9", "ace"}]
    assert sorted(item for card in finds for item in card.items) == sorted(items_needed(cards["9"]))
    assert len(finds) == 2
    assert not any(items_needed(card) for card in finds)
    counts = [
        sum(bool(getattr(card, field)) for card in cards.values())
        for field in ("ladder", "tunnel", "luck", "apart")
    ]
    assert counts == [2, 1, 1, 1]


def test_every_danger_offers_something_and_the_snow_deepens():
    aces = [kingdom.cards["ace"] for kingdom in PACK.kingdoms]
    assert all(
        card.heal or card.items or card.xp
        for card in CARDS
        if (card.combat or card.trial) and card not in aces
    )
    snow = [sum(card.snow for card in kingdom.cards.values()) for kingdom in PACK.kingdoms]
    assert snow == sorted(set(snow))


@pytest.mark.parametrize("party", ["alec", "mia", "both"])
def test_the_bot_wins_it_on_easy_and_random_play_does_not(party):
    """The figures come from `furtif pack check --simulate`; this only shows that it can be won."""
    assert sum(play(PACK, party, seed).won for seed in range(10)) >= 8
    assert not any(play(PACK, party, seed, at_random=True).won for seed in range(100))
