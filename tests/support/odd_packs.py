"""Random packs of 4 Royaumes."""

from furtif.protocol.adventure import CARD_IDS
from tests.support.maps import pack_with, words

NAMES = ["message", "key", "trophy", "seal"]


def odd_pack(rng):
    """Any mix of the vocabulary, sensible or not. Half of them keep to format 1."""
    is_new = rng.random() < 0.5

    def some(chance=0.25, **fields):
        return {name: value for name, value in fields.items() if rng.random() < chance}

    def new(chance=0.1, **fields):
        return some(chance, **fields) if is_new else {}

    def items():
        return rng.sample(NAMES, rng.randint(1, 2))

    def rewards():
        return some(heal=rng.randint(1, 6), items=items(), xp=rng.randint(1, 3))

    def effects():
        return rewards() | some(combat=rng.randint(1, 3), trial=rng.randint(1, 2))

    def setbacks():
        return new(lose_items=items(), to_start=True)

    def gear():
        harm = {rng.choice(["combat", "trial", "snow", "travel"]): rng.randint(1, 2)}
        return some(spares=harm, reduces=harm, healing=1, max_hearts=2, climbs=True)

    def encounter():
        condition = rng.choice(
            [{}, {}, {}, {"needs": items()}, {"spends": items()}, {"needs_one_of": items()}]
        )
        condition |= new(0.04, needs_fragments=1, needs_hero="mia", needs_choice=["oath"])
        luck = [effects() | setbacks(), effects()]
        return effects() | condition | setbacks() | some(luck=luck, helped_by={"key": 1})

    def card():
        otherwise = rng.choice([{"back": True}, {"lose": 1}, {"lose": 1, "go_on": True}, setbacks()])
        choices = [encounter() | some(back=True), encounter() | {"remember": "oath"}]
        texts = [{"needs": items(), "text": words("variant")}]
        extras = some(ladder=True, tunnel=True, snow=True, apart=rewards())
        extras |= new(0.3, choices=choices, texts=texts, for_hero=some(0.6, alec=effects(), mia=effects()))
        return encounter() | extras | {"otherwise": otherwise}

    cards = {each: card() for each in CARD_IDS}
    if is_new:
        cards["2"]["choices"] = [{}, {"remember": "oath"}]
    return pack_with(
        cards,
        items={name: gear() | new(0.4, use=rng.choice([{"heal": 2}, {"tunnel": True}])) for name in NAMES},
        bonuses={"alec": gear(), "mia": gear(), "stout": {"hearts": 2}},
        boxes=[{"xp": xp, "choose": ["stout", "mia"]} for xp in (1, 3, 6)],
        **({"format": 2, "sharing": rng.choice(["ask", "fair"])} if is_new else {}),
    )
