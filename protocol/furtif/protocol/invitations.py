"""Room codes, and the links that carry them."""

import re
import unicodedata

DEFAULT_PORT = 8470
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # no 0, O, 1, I or L: codes are read aloud
CODE_LENGTH = 6
TRANSFER_LENGTH = 10
KEY_LENGTH = 20

_IN_LINK = re.compile(r"[?&]room=([\w-]+)", re.IGNORECASE)
_CODE = re.compile(f"[{CODE_ALPHABET}]{{{CODE_LENGTH}}}")


def invitation_link(address: str, code: str) -> str:
    """The code rides in the query, so that the link works under any path."""
    return f"{address.rstrip('/')}/?room={code}"


def replay_link(address: str, digest: str) -> str:
    return f"{address.rstrip('/')}/?replay={digest}"


def read_digest(typed: str) -> str | None:
    """The digest in a replay's link or its file's address, or as it was copied, spaces and all."""
    found = re.search(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", "".join(typed.lower().split()))
    return found[0] if found else None


def read_code(typed: str) -> str | None:
    """The code in whatever a person typed or pasted: `K7QMXW`, ` k7q-mxw ` or a whole link."""
    typed = unicodedata.normalize("NFKC", typed).strip()
    in_link = _IN_LINK.search(typed)
    part = in_link[1] if in_link else re.split("[/#]", typed.rstrip("/"))[-1]
    code = "".join(filter(str.isalnum, part)).upper()
    return code if _CODE.fullmatch(code) else None
