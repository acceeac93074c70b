"""What people ask of a room: mostly what suits the moment, and now and then anything at all."""

LEVELS = ("easy", "normal")

_BY_STATUS = {
    "waiting": {"join": 8, "start": 8, "add_bot": 3, "watch": 1, "configure": 1, "pledge": 1, "leave": 0.5}
    | {"rematch": 2},
    "playing": {"pause": 2, "watch": 2, "join": 2, "sync": 2, "chat": 1, "leave": 1, "stand_in": 1}
    | {"give_up": 1, "remove": 0.3, "pledge": 1, "story": 1, "take_back": 1, "invitation": 0.5}
    | {"claim": 0.5, "let_in": 0.5},
    "paused": {"resume": 6, "sync": 1, "leave": 0.5, "join": 1, "take_back": 0.5},
    "over": {"rematch": 10, "start": 3, "pledge": 4, "configure": 2, "join": 2, "leave": 1, "remove": 1},
}
_ANY = dict.fromkeys((kind for weights in _BY_STATUS.values() for kind in weights), 1)
_OF_THE_HOST = ("start", "add_bot", "configure", "stand_in", "remove")
_STANDARD = {"showdown": 8, "open": False, "brawl": True, "lesson": False}
_OF_ANYBODY = ("join", "watch", "invitation", "claim")


def pick(rng, weights):
    return rng.choices(list(weights), list(weights.values()))[0]


def setting(rng):
    options = {
        "pace": rng.choice(("live", "instant")),
        "timer": rng.choice((0, 2, 5, 30)),
        "public": rng.random() < 0.3,
    }
    if rng.random() < 0.17:
        more = {"difficulty": rng.choice(("medium", "expert", "expert")), "heroes": rng.randint(1, 2)}
        return {"game": "royaumes", "options": options | more}
    if rng.random() < 0.3:
        return {
            "game": "rest",
            "options": options | {"rated": True, "timer": rng.choice((10, 30))} | _STANDARD,
        }
    more = {
        "rated": False,
        "showdown": rng.choice((1, 1, 2, 8)),
        "open": rng.random() < 0.2,
        "brawl": rng.random() < 0.7,
        "quick": rng.choice(("race", "race", "draw")),
        "lesson": rng.random() < 0.05,
    }
    return {"game": "rest", "options": options | more}


def wish(world, code):
    """A tab, and the type and the fields of its request."""
    rng, table = world.rng, world.history.rooms[code].table
    wild = rng.random() < 0.1
    kind = pick(rng, _ANY if wild else _BY_STATUS["paused" if table.paused else table.status])
    tab = None
    if not wild and kind not in _OF_ANYBODY and table.people():
        tab = world.tab_of(
            table.host.id if kind in _OF_THE_HOST and table.host else rng.choice(list(table.people()))
        )
    tab = tab or rng.choice(world.online())
    fields = _fields(kind, tab, rng, table)
    return tab, "sync" if kind == "pledge" and not fields["pledge"] else kind, {"room": code, **fields}


def _fields(kind, tab, rng, table):
    match kind:
        case "join" | "pledge":
            return {"pledge": tab.pledge(), "queue": rng.random() < 0.5, "unasked": rng.random() < 0.3}
        case "leave":
            return {"delete": rng.random() < 0.5}
        case "remove" if table.watchers and rng.random() < 0.4:
            return {"player": rng.choice(list(table.watchers)), "ban": rng.random() < 0.3}
        case "claim" | "let_in":
            return {"seat": rng.randint(0, len(table.seats)), "player": rng.choice([*table.watchers, ""])}
        case "add_bot":
            return {"level": rng.choice(LEVELS)}
        case "configure":
            return setting(rng)
        case "stand_in" | "remove":
            return {"seat": rng.randint(0, len(table.seats)), "ban": rng.random() < 0.3}
        case "give_up":
            return {"agree": rng.random() < 0.8}
        case "chat":
            return {"text": f"line {rng.randrange(10**6)}"}
    return {}
