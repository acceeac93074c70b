"""Pack files. One either raises `PackError`, or can be played."""

import json
import tomllib
from functools import cache

from furtif.games import GAMES
from furtif.games.royaumes.packs import read_pack, shipped, starter
from furtif.games.royaumes.packs.problems import PackError
from furtif.protocol.royaumes import OWN_PACK, RoyaumesOptions
from tests.fuzz.mutations import damaged, mutated
from tests.fuzz.playing import play_out

_FLAGS = ("ladder", "tunnel", "snow")
_AMOUNTS = ("combat", "trial", "heal", "xp", "needs_xp")
_LISTS = ("items", "needs", "spends", "needs_one_of")


@cache
def _original(name):
    text = shipped(name).decode() if name == OWN_PACK else starter()
    return text, tomllib.loads(text)


async def case(rng, tally):
    try:
        pack, flaws = read_pack(_file(rng))
    except PackError as error:
        assert error.problems and str(error).isprintable(), "a refusal cannot be shown"
        tally["refused"] += 1
        return
    tally["flawed" if flaws else "sound"] += 1
    game = GAMES["royaumes"]
    assert game.can_play(pack.stored), "a pack that loads is refused in a replay"
    for seats in game.seats:
        options = RoyaumesOptions(hero=rng.choice(("alec", "mia")))
        match, _ = game.deal(seats, options, str(rng.random()), game.rules_version, pack.stored)
        play_out(game, match, rng, pack.stored, looking=0.15)


def _file(rng):
    text, tree = _original(rng.choice((OWN_PACK, "starter", "starter")))
    match rng.choice(("mutated", "mutated", "rewritten", "lines", "damaged")):
        case "mutated":
            return _toml(mutated(rng, tree))
        case "rewritten":
            return _toml(rewritten(rng, tree))
        case "lines":
            lines = text.split("\n")
            lines[rng.randrange(len(lines))] = rng.choice(lines)
            return "\n".join(lines).encode()
    return damaged(rng, text.encode(rng.choice(("utf-8", "utf-8", "utf-16", "cp1252")), "replace"))


def rewritten(rng, pack):
    """With cards that are valid, and that no sensible author would write."""
    pack = json.loads(json.dumps(pack))
    items = list(pack["items"])
    for card in pack["coeur"]["cards"].values():
        if rng.random() < 0.5:
            card[rng.choice(_FLAGS)] = rng.random() < 0.7
            card[rng.choice(_AMOUNTS)] = rng.choice((0, 1, 20))
            card[rng.choice(_LISTS)] = rng.sample(items, rng.randint(1, 2))
            if any(card.get(field) for field in _LISTS[1:]):
                card["otherwise"] = {rng.choice(("back", "go_on")): True, "lose": rng.choice((0, 1, 20))}
    for gear in (*pack["items"].values(), *pack["bonuses"].values()):
        if rng.random() < 0.2:
            gear[rng.choice(("healing", "max_hearts"))] = rng.choice((1, 20))
    pack["solo"] = pack["duo"] = {"start": rng.choice((1, 8, 30)), "max": 30}
    return pack


def _toml(tree):
    return "\n".join(_pairs(tree)).encode(errors="surrogatepass")


def _pairs(table):
    return [f"{_value(key)} = {_value(value)}" for key, value in table.items()]


def _value(value):
    if isinstance(value, dict):
        return f"{{{', '.join(_pairs(value))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if value is None:
        return "1979-05-27"  # TOML has no null, and has dates instead
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
