import json
from pathlib import Path


def read(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())


def changed(message, changes):
    """A copy, in which each dotted path, such as `view.players.0.pyre`, has its new value."""
    message = json.loads(json.dumps(message))
    for path, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
        place = message
        for key in parents:
            place = place[key]
        place[last] = value
    return message
