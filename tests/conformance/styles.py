"""Ways to choose among a prompt's legal actions."""

from tests.conformance.cards import square


def at_random(rng, state):
    return rng.choice(state["prompt"]["legal"])


def shyly(rng, state):
    """Barely move at first, so that hands swell until the deck runs dry, which is rare by chance."""
    view, prompt = state["view"], state["prompt"]
    if prompt["kind"] != "move" or view["turn"] > 25:
        return at_random(rng, state)
    here = square(view["players"][state["seat"]]["position"])
    return min(prompt["legal"], key=lambda move: (abs((square(move["card"]) or here) - here), rng.random()))
