"""What a name, a chat line or a broadcast may hold. Each is kept as typed or refused, never rewritten."""

import unicodedata

from furtif.protocol.errors import ErrorCode, Refusal
from furtif.protocol.limits import MAX_BROADCAST, MAX_CHAT, MAX_NAME

_CONTROL_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159")
"""Letters and symbols that show as nothing, such as the Hangul fillers and the empty Braille cell."""


def is_control(character: str) -> bool:
    """Whether a character could act on a terminal, a page or a log rather than show in it."""
    return (
        unicodedata.category(character) in _CONTROL_CATEGORIES
        or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS
    )


def is_blank(text: str) -> bool:
    return not any(unicodedata.category(each)[0] in "LNPS" and each not in BLANKS for each in text)


def checked_name(name: str) -> str:
    return _checked(name, "a name", MAX_NAME, "bad_name")


def checked_chat(text: str) -> str:
    return _checked(text, "a chat line", MAX_CHAT, "bad_text")


def checked_broadcast(text: str) -> str:
    return _checked(text, "a message to everybody", MAX_BROADCAST, "bad_text")


def _checked(text: str, what: str, limit: int, code: ErrorCode) -> str:
    text = text.strip()
    if len(text) > limit:
        raise Refusal(code, f"{what} has at most {limit} characters")
    if any(map(is_control, text)):
        raise Refusal(code, f"{what} cannot hold control or direction characters")
    if is_blank(text):
        raise Refusal(code, f"{what} cannot be blank")
    return text
