"""Text from a file that somebody wrote, however their editor saved it."""

import math
import re

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GARBLED = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80|\A\xef\xbb\xbf|\x00")
"""Signs of damaged UTF-8 or UTF-16, which would pass for Windows-1252."""


class UnknownEncoding(Exception):
    def __init__(self, data: bytes) -> None:
        super().__init__("this is neither UTF-8 nor Windows-1252; save the file as UTF-8")
        self.line = re.split("[\0\ufffd]", data.decode(errors="replace"))[0].count("\n") + 1


def decode(data: bytes) -> str:
    # The order decides, not the library's score of how odd a text looks: an author may write anything.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and _GARBLED.search(data)):
        raise UnknownEncoding(data)
    return str(match)
