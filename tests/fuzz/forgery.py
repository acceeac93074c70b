"""Honest replays, and what somebody who knows the format can make of them."""

import json
from contextlib import suppress
from functools import cache
from random import Random

from pydantic import ValidationError

from furtif.games import GAMES
from furtif.games.royaumes.packs import read_pack
from furtif.protocol.deals import hash_of, seed_of
from furtif.protocol.replay import digest_of, make_replay
from tests.fuzz.mutations import mutated
from tests.fuzz.packs import rewritten
from tests.fuzz.playing import play_out
from tests.support.packs import WHOLE_PACK

HONEST = 12


@cache
def _material():
    return read_pack(WHOLE_PACK.encode())[0].stored


@cache
def honest(number):
    """Even numbers are REST."""
    rng, game = Random(number), GAMES["royaumes" if number % 2 else "rest"]
    material = _material() if number % 2 else ""
    seats = [{"name": f"Seat {seat}", "bot": False} for seat in range(rng.choice(game.seats[:3]))]
    secret, entropy = rng.randbytes(32).hex(), [rng.choice((None, rng.randbytes(32).hex())) for _ in seats]
    pledges = [each and hash_of(each) for each in entropy]
    deal = {"commitment": hash_of(secret), "pledges": pledges, "secret": secret, "entropy": entropy}
    options, seed = game.options().model_dump(), seed_of(secret, entropy)
    replay = make_replay(game.name, game.rules_version, options, seats, seed, [], [], deal=deal)
    return sealed(played_again(rng, replay | {"material_text": material}))


def sealed(replay):
    """With hashes that fit, if it is still whole enough to have any."""
    with suppress(KeyError, AttributeError, UnicodeEncodeError):
        if replay.get("material_text"):
            replay = replay | {"material": hash_of(replay["material_text"])}
        replay = replay | {"digest": digest_of(replay)}
    return replay


def played_again(rng, replay):
    """With inputs that fit, if the rules take its options and its pack."""
    game, material = GAMES[replay["game"]], replay["material_text"]
    try:
        options = game.options.model_validate(replay["options"])
    except ValidationError:
        return replay
    if not game.can_play(material):
        return replay
    match, _ = game.deal(len(replay["seats"]), options, replay["seed"], replay["rules_version"], material)
    return replay | {"inputs": play_out(game, match, rng, material), "result": {"winners": match.winners}}


def forged(rng, replay):
    match rng.choice(
        ("anywhere", "options", "pack", "pack") if replay["material"] else ("anywhere", "options")
    ):
        case "options":
            return sealed(played_again(rng, replay | {"options": mutated(rng, replay["options"])}))
        case "pack":
            pack = rng.choice((mutated, mutated, rewritten))(rng, json.loads(replay["material_text"]))
            return sealed(played_again(rng, replay | {"material_text": json.dumps(pack)}))
    return sealed(mutated(rng, replay))
