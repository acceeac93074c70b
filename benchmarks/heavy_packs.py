"""Packs that load, and replays that verify, made to cost a server as much as they can."""

import json
from collections.abc import Callable

from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.reading import read_pack
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS
from furtif.protocol.deals import hash_of
from furtif.protocol.replay import make_replay, write_replay
from furtif.protocol.royaumes import RoyaumesOptions
from furtif.protocol.wire import Json

_KEYS = [[f"key{link}x{number}" for number in range(6)] for link in range(len(CARD_IDS) - 2)]


def chain_of_keys() -> Pack:
    """Each card needs the six keys of the one before: there are 6^16 paths from the ace to the first."""
    return _pack(lambda place: {"needs": _keys(place - 2), "items": _keys(place - 1)}, gear={})


def crowded(text_length: int = 520) -> Pack:
    """As many items, tunnels, outcomes and points of damage as a pack may have, and long texts."""
    text = "x" * text_length

    def card(place: int) -> Json:
        luck = [{"text": text, "combat": 20, "trial": 20 - n, "items": _keys(place - 2)} for n in range(6)]
        effects = {"combat": 20, "trial": 20, "heal": 1, "xp": 2, "items": _keys(place - 1), "luck": luck}
        needs = [keys[0] for keys in _KEYS[::3]] if CARD_IDS[place] == "ace" else []
        return {"text": text, "tunnel": True, "snow": True, "needs": needs, **effects}

    protection = dict.fromkeys(("combat", "trial", "snow", "travel"), 20)
    return _pack(card, gear={"text": text, "reduces": protection, "spares": protection})


def full_of_choices() -> Pack:
    """Format 2: four options of six outcomes a card, every item usable, and a chain of choices."""

    def option(place: int, number: int) -> Json:
        luck = [
            {
                "text": "-",
                "combat": n,
                "heal": n % 3,
                "xp": 1,
                "items": _keys(place - 1),
                "lose_items": ["charm"],
            }
            for n in range(6)
        ]
        helped_by = dict.fromkeys(_keys(place - 2), 1)
        needs = _keys(place - 2) if number == 3 else []
        return {"label": "-", "luck": luck, "helped_by": helped_by, "needs": needs, "remember": f"at{place}"}

    def card(place: int) -> Json:
        own = {"trial": 1, "heal": 1}
        return {
            "tunnel": place % 2 == 0,
            "needs_choice": [f"at{place - 3}"] if place > 3 else [],
            "for_hero": {"alec": own, "mia": own},
            "choices": [option(place, number) for number in range(4)],
            "texts": [{"text": "-", "lacks": _keys(place - 1) or ["charm"]}] * 4,
        }

    return _pack(card, gear={"spares": {"travel": 1}}, item={"use": {"heal": 1, "tunnel": True}}, format=2)


def _keys(link: int) -> list[str]:
    return _KEYS[link] if 0 <= link < len(_KEYS) else []


def _pack(card: Callable[[int], Json], gear: Json, item: Json | None = None, format: int = 1) -> Pack:
    cards = {id: {"title": id, "text": "-", **card(place)} for place, id in enumerate(CARD_IDS)}
    fields: Json = {
        "format": format,
        "title": "Heavy",
        "credit": "-",
        "text": "-",
        "ending": "-",
        "start_items": ["charm"],
        **{party: {"start": 30, "max": 30} for party in ("solo", "duo")},
        "heroes": {hero: {"name": hero, "bonus": "gift"} for hero in ("alec", "mia")},
        "items": {key: {"name": key, **gear, **(item or {})} for keys in (["charm"], *_KEYS) for key in keys},
        "bonuses": {"gift": {"name": "Gift", **gear}},
        "boxes": [{"xp": xp, "choose": ["gift"]} for xp in range(1, 31)],
        **{kingdom: {"name": kingdom, "text": "-", "cards": cards} for kingdom in KINGDOM_IDS},
    }
    return read_pack("\n".join(f"{key} = {_toml(value)}" for key, value in fields.items()).encode())[0]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def replay_of(pack: Pack, inputs: int) -> str:
    """The file of a game for two, who trade all that they can each turn, and give up after so many inputs."""
    options = RoyaumesOptions(difficulty="easy", pace="instant")
    played: list[Json] = []
    match, _ = RoyaumesMatch.deal(2, options, pack, "heavy")
    while match.decisions:
        (seat,) = match.decisions
        action = _slowest_action(match, seat) if len(played) < inputs else None
        played.append({"seat": seat if action else None, "action": action, "by": "player"})
        if action:
            match.apply(seat, action)
        else:
            match.give_up()
    game, seats = GAMES["royaumes"], [{"name": name, "bot": False} for name in ("Ana", "Bob")]
    parts = options.model_dump(), seats, "heavy", played, match.winners or []
    replay = make_replay(game.name, game.rules_version, *parts, material=hash_of(pack.stored))
    return write_replay(replay, pack.stored)


def _slowest_action(match: RoyaumesMatch, seat: int) -> Json:
    by_type = {action["type"]: action for action in match.decisions[seat].legal}
    dawdling = by_type.get("give") or (by_type.get("wait") if match.state.idle_turns < 10 else None)
    return dawdling or partner.choose_quickly(match.state.pack, view_of(match, seat), prompt_of(match, seat))
