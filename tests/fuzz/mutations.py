"""Small changes to a valid input, which reach further into a reader than noise does."""

import copy
import math

NUMBERS = (0, 1, -1, 2, 3, 5, 20, 21, 30, 99, 3600, 2**31, 2**53 - 1, 2**53, 2**63, -(2**63), 10**30)
FLOATS = (0.0, -0.0, 1.0, 0.5, 1e-320, 1e308, math.inf, math.nan)
TEXTS = ("", " ", "0", "ace", "Zoé", "李", "\x00", "\x1b[2J", "\u202e", "\ud800", "a\nb", "x" * 700, "0" * 64)
ODDITIES = (None, True, False, [], {}, [[]], [None], {"": {}}, [0] * 65, *NUMBERS, *FLOATS, *TEXTS)
SPLINTERS = (
    *(bytes([each]) for each in b"\0\"'\\[]{},.=#\n\r\x80\xc1\xe9\xff"),
    *(b'"""', b"\\ud800", b"1e999", b"9" * 5000, b"[" * 2000, b"\x91" * 2000, b"\xef\xbb\xbf", b"\xff\xfe"),
    *(b"\xdd\xff\xff\xff\xff", b"\xdb\xff\xff\xff\xff", b"\xd6\xff\0\0\0\0", b"\xc4\x01a", b"\x81\x90\x00"),
)


def _levels(tree):
    """Every place in a tree, by depth. Leaves would otherwise take nearly every change from the trunk."""
    holders = [tree]
    while places := [(each, key) for each in holders for key in _keys(each)]:
        yield places
        holders = [holder[key] for holder, key in places]


def _keys(value):
    return value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)


def _alike(rng, value, places):
    """Of the same type, so that it may well get past validation."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice((value + 1, value - 1, float(value), value == 1, rng.choice(NUMBERS[:9])))
    if isinstance(value, str) and rng.random() < 0.6:
        return rng.choice((value.upper(), value[:-1], *(value + each for each in rng.sample(TEXTS, 3))))
    return rng.choice([holder[key] for holder, key in places if type(holder[key]) is type(value)])


def mutated(rng, tree):
    tree = copy.deepcopy(tree)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        if not (levels := list(_levels(tree))):
            break
        places = rng.choice(levels)
        holder, key = rng.choice(places)
        other, other_key = rng.choice(places)
        match rng.choice(("alike", "alike", "alike", "odd", "odd", "drop", "drop", "add", "nest")):
            case "alike":
                holder[key] = copy.deepcopy(_alike(rng, holder[key], places))
            case "odd":
                holder[key] = copy.deepcopy(rng.choice(ODDITIES))
            case "drop":
                del holder[key]
            case "add" if isinstance(holder, list):
                holder.insert(key, copy.deepcopy(rng.choice(holder)))
            case "add":
                holder[str(other_key)] = copy.deepcopy(other[other_key])
            case "nest":
                for _ in range(rng.choice((1, 9))):
                    holder[key] = rng.choice(([holder[key]], {"type": holder[key]}))
    return tree


def damaged(rng, data):
    if rng.random() < 0.1:
        return rng.randbytes(rng.choice((0, 1, 3, 20, 200)))
    for _ in range(rng.choice((1, 1, 2, 5))):
        at, elsewhere = rng.randint(0, len(data)), rng.randint(0, len(data))
        data = rng.choice(
            (
                data[:at] + rng.randbytes(1) + data[at + 1 :],
                data[:at] + rng.choice(SPLINTERS) + data[at:],
                data[:at] + data[at + rng.randint(1, 12) :],
                data[:at] + data[elsewhere : elsewhere + 40] + data[at:],
                data[:at],
            )
        )
    return data
