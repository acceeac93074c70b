"""The price that a prompt quotes is the price that is then paid."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.games.interface import prompt_of
from furtif.games.royaumes import hearts
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.protocol.royaumes import RoyaumesOptions, RoyaumesPromptFields
from tests.support.maps import Quest
from tests.support.odd_packs import odd_pack


def pays(cost):
    return {each["hero"]: (each["most"], each["spares"]) for each in cost["pays"]}


def test_both_heroes_pay_for_an_exit_and_for_a_tunnel():
    quest = Quest("0 2AM 3", {"2": {"tunnel": True}, "3": {"combat": 1}})
    assert pays(quest.cost("exit 0")) == {0: (1, 0)}
    assert pays(quest.cost("exit 0")["together"]) == {0: (1, 0), 1: (1, 0)}
    quest.do("tunnel 3")
    assert quest.cost("tunnel 3")["most"] == 3
    assert pays(quest.cost("tunnel 3")) == {0: (1, 0), 1: (1, 0), None: (1, 0)}
    assert quest.do("tunnel 3", "split 1 0").hearts == [3, 4]


def test_a_price_says_when_it_uses_up_a_protection():
    quest = Quest("0A", items={"message": {"spares": {"travel": 1}}})
    assert pays(quest.cost("exit 0")) == {0: (0, 1)}
    assert pays(quest.do("exit 0").cost("exit 0")) == {0: (1, 0)}


def test_the_ace_takes_nothing_from_a_hero_who_must_wait_there():
    quest = Quest("0AM ace", {"ace": {"combat": 3}}, format=2, sharing="fair")
    assert pays(quest.cost("right ace")) == {}
    assert pays(quest.cost("right ace")["together"]) == {0: (2, 0), 1: (1, 0)}


def test_a_place_comes_with_its_layout_and_the_price_of_each_step():
    def layouts(quest):
        each = quest.do("explore").prompt["layouts"]
        return [[(at["card"], at["x"], at["y"], at["cost"]["most"]) for at in layout] for layout in each]

    assert layouts(Quest("0A", {"3": {"combat": 2}}, deck="2 3")) == [
        [("2", 1, 0, 0), ("3", 0, 1, 2)],
        [("3", 1, 0, 2), ("2", 0, 1, 0)],
    ]
    assert layouts(Quest("0A 4", deck="2 3")) == [[("2", 0, 1, 0)], [("3", 0, 1, 0)]]


def cheapest(match):
    state = match.state
    who, decision, then = state.asked
    me, ally = (hearts.defence(state, state.heroes[each], then[-1]) for each in (who, 1 - who))
    amount = decision.legal[0]["own"] + decision.legal[0]["ally"]
    own = hearts.cheapest_split(me, ally, amount)
    prices = [cost["most"] + cost["ally"] for cost in prompt_of(match, *match.decisions)["costs"]]
    assert me.against(own)[1] + ally.against(amount - own)[1] == min(prices)
    return {"type": "split", "own": own, "ally": amount - own}


def played_out(match, actions):
    """The events of some actions, to the end of the turn or to a card's choice. Splits are the cheapest."""
    match, events = match.copy(), []
    turn = match.state.turn
    while match.state.asked and match.state.turn == turn:
        kind, legal = match.state.asked.decision.kind, match.state.asked.decision.legal
        if not actions and kind in ("choice", "move", "explore"):
            break
        action = actions.pop(0) if actions else cheapest(match) if kind == "split" else legal[0]
        assert action in legal
        events += [event.public for event in match.apply(0, action).events]
    return events


def holds(cost, events, heroes):
    harms = [each for each in events if each["type"] == "harmed" and each["hero"] in heroes]
    if any(harm["fell"] for harm in harms):
        assert cost["fatal"]
        assert sum(harm["lost"] for harm in harms) <= cost["most"]
        return
    assert not cost["fatal"] or cost["least"] < cost["most"] or len(cost["pays"]) > 1
    assert cost["least"] <= sum(harm["lost"] for harm in harms) <= cost["most"]
    quoted = {each["hero"]: each for each in cost["pays"]}
    nothing = {"least": 0, "most": 0}
    for hero in heroes:
        own, lost = quoted.get(hero, nothing), sum(harm["lost"] for harm in harms if harm["hero"] == hero)
        assert own["least"] <= lost <= own["most"] + quoted.get(None, nothing)["most"]


def check_prices(match, prompt, checked):
    state, who = match.state, prompt["hero"]
    me, ally = state.heroes[who], state.ally_of(who)
    for action, cost in zip(prompt["legal"], prompt["costs"], strict=True):
        if action["type"] == "choose":
            alone = match.copy()
            alone.state.todo = []
            holds(cost, played_out(alone, [action]), range(len(state.heroes)))
            checked["choice"] += 1
        elif action["type"] != "go":
            continue
        elif ally and ally.hearts and not ally.plan:
            if together := cost.get("together"):
                waits = ally.at == action["to"] and (ally.at != me.at or action["way"] != "exit")
                actions = [action, {"type": "wait"} if waits else action]
                holds(together, played_out(match, actions), (0, 1))
                checked["together"] += 1
        else:
            events = played_out(match, [action])
            goes_elsewhere = ally and ally.hearts and not cost["shared"]
            if goes_elsewhere and is_disturbed(state, events, who, action["to"]):
                continue
            holds(cost, events, (0, 1) if cost["shared"] else (who,))
            checked["shared" if cost["shared"] else "alone"] += 1


def is_disturbed(state, events, who, to):
    """The other hero goes first, and may be asked a choice, or be sent back onto the card."""
    theirs = state.ally_of(who).plan.get("to")
    sent_back = any(
        each["type"] == "went" and each["way"] == "back" and each["card"] == to for each in events
    )
    return sent_back or (theirs and state.cards[theirs].choices)


@settings(max_examples=2)
@given(st.integers(0, 2**32))
def test_every_quoted_price_is_then_paid_by_one_hero_or_by_two(first_seed):
    checked = Counter()
    for seed in range(first_seed, first_seed + 30):
        rng = Random(seed)
        options = RoyaumesOptions(heroes=1 + bool(seed % 3), difficulty="easy")
        match = RoyaumesMatch.deal(1, options, odd_pack(rng), str(seed))[0]
        while match.winners is None:
            prompt = prompt_of(match, 0)
            RoyaumesPromptFields.model_validate(prompt)
            check_prices(match, prompt, checked)
            plan = next((hero.plan for hero in match.state.heroes if hero.plan), None)
            follows = plan in prompt["legal"] and rng.random() < 0.7
            explores = prompt["legal"][0]["type"] == "explore" and rng.random() < 0.8
            match.apply(
                0, plan if follows else prompt["legal"][0] if explores else rng.choice(prompt["legal"])
            )
    assert set(checked) == {"alone", "shared", "together", "choice"}
