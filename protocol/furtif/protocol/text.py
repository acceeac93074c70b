"""What a name or a chat line may hold. Either is kept as typed or refused, never rewritten."""

import unicodedata

from furtif.protocol.errors import ErrorCode, Refusal
from furtif.protocol.limits import MAX_CHAT, MAX_NAME

_CONTROL_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def is_control(character: str) -> bool:
    """Whether a character could act on a terminal, a page or a log rather than show in it."""
    return (
        unicodedata.category(character) in _CONTROL_CATEGORIES
        or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS
    )


def checked_name(name: str) -> str:
    return _checked(name, "a name", MAX_NAME, "bad_name")


def checked_chat(text: str) -> str:
    return _checked(text, "a chat line", MAX_CHAT, "bad_text")


def _checked(text: str, what: str, limit: int, code: ErrorCode) -> str:
    text = text.strip()
    if len(text) > limit:
        raise Refusal(code, f"{what} has at most {limit} characters")
    if any(map(is_control, text)):
        raise Refusal(code, f"{what} cannot hold control or direction characters")
    if not any(unicodedata.category(character)[0] in "LNPS" for character in text):
        raise Refusal(code, f"{what} cannot be blank")
    return text
