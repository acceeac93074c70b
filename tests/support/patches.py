"""Both ends of light states, with no socket."""

from collections import defaultdict

from furtif.protocol.codec import JSON
from furtif.protocol.patches import patched
from furtif.server.transport.light_outbox import LightOutbox


class _Frames(list):
    put = list.append


def light_frames(messages):
    """What a socket that asked for light states is sent in their place."""
    frames = _Frames()
    outbox = LightOutbox(frames, JSON)
    for message in messages:
        outbox.put(JSON.encode(message))
    return frames


def made_whole(messages):
    """Of one socket, from its first message on."""
    last, shapes, whole = {}, defaultdict(dict), []
    for message in messages:
        if message["type"] == "patch":
            (field,) = message.keys() - {"type", "room"}
            name = field, message["room"]
            last[name] = patched(last.get(name), message[field], shapes[name])
        whole.append(last[name] if message["type"] == "patch" else message)
    return whole
