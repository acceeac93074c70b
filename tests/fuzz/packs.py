"""Pack files. One either raises `PackError`, or can be played. The editor gives back what it opens."""

import json
import tomllib
from contextlib import suppress
from functools import cache

from furtif.games import GAMES
from furtif.games.royaumes.packs import read_pack, shipped, starter
from furtif.games.royaumes.packs.problems import PackError
from furtif.protocol.codec import CODECS
from furtif.protocol.errors import Refusal
from furtif.protocol.messages import Ok
from furtif.protocol.royaumes import OWN_PACK, RoyaumesOptions
from tests.fuzz.mutations import damaged, mutated
from tests.fuzz.playing import play_out
from tests.support.packs import WHOLE_PACK

_FLAGS = ("ladder", "tunnel", "snow")
_AMOUNTS = ("combat", "trial", "heal", "xp", "needs_xp")
_LISTS = ("items", "needs", "spends", "needs_one_of")


@cache
def _original(name):
    text = {OWN_PACK: shipped(OWN_PACK).decode(), "whole": WHOLE_PACK}.get(name) or starter(name)
    return text, tomllib.loads(text)


async def case(rng, tally):
    _edit(json.dumps(mutated(rng, _original("en")[1])))
    data = _file(rng)
    draft = _sent(GAMES["royaumes"].editor.read(data)).draft
    saved = draft and _edit(json.dumps(draft))
    assert bool(saved) == bool(draft), "a draft that was opened cannot be saved"
    try:
        pack, flaws = read_pack(data)
    except PackError as error:
        told = [each.told(language) for each in error.problems for language in ("en", "fr")]
        assert told and "".join(told).isprintable(), "a refusal cannot be shown"
        tally["refused"] += 1
        return
    assert read_pack(saved.encode())[0].model_dump() == pack.model_dump(), "the editor changes a pack"
    tally["flawed" if flaws else "sound"] += 1
    game = GAMES["royaumes"]
    assert game.can_play(pack.stored), "a pack that loads is refused in a replay"
    for seats in game.seats:
        options = RoyaumesOptions(hero=rng.choice(("alec", "mia")))
        match, _ = game.deal(seats, options, str(rng.random()), game.rules_version, pack.stored)
        play_out(game, match, rng, pack.stored, looking=0.15)


def _edit(draft):
    """The draft's file, if it can have one."""
    editor = GAMES["royaumes"].editor
    with suppress(Refusal):
        _sent(editor.check(draft))
        file = _sent(editor.write(draft)).file
        assert "draft" in editor.read(file.encode()), "a file that was saved cannot be opened"
        return file


def _sent(fields):
    for codec in CODECS.values():
        reply = Ok.model_validate(codec.decode(codec.encode({"type": "ok", "re": 1, **fields})))
    return reply


def _file(rng):
    text, tree = _original(rng.choice((OWN_PACK, "whole", "en", "en", "fr")))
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
            card[rng.choice(_LISTS)] = rng.sample(items, rng.randint(1, min(2, len(items))))
            if any(card.get(field) for field in _LISTS[1:]):
                card["otherwise"] = {rng.choice(("back", "go_on")): True, "lose": rng.choice((0, 1, 20))}
    for gear in (*pack["items"].values(), *pack.get("bonuses", {}).values()):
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
