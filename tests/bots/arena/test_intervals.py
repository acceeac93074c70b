from random import Random

import pytest

from furtif.bots.arena.intervals import over_deals, wilson


def test_wilson_gives_the_textbook_values():
    assert wilson(0.5, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)


@pytest.mark.parametrize("deals", [3, 10, 60])
@pytest.mark.parametrize("settled_by_the_deal", [0, 0.5, 1])
def test_the_interval_holds_the_true_rate_however_much_the_deal_decides(deals, settled_by_the_deal):
    rng = Random(1)

    def wins(chance):
        if rng.random() < settled_by_the_deal:
            return 4 * (rng.random() < chance)
        return sum(rng.random() < chance for _ in range(4))

    def holds(chance):
        rate = over_deals([(wins(chance), 4) for _ in range(deals)])
        return rate.low <= chance <= rate.high

    # Over all chances, since Wilson's coverage swings about 95% from one to the next.
    assert sum(holds(rng.random()) for _ in range(1000)) >= 935


def test_games_that_do_not_go_together_all_count():
    assert over_deals([(1, 2)] * 500) == pytest.approx(wilson(0.5, 1000), abs=1e-4)
