"""Says why a text is not TOML, by what its author probably meant rather than in the parser's words."""

import re
import unicodedata

from furtif.games.royaumes.packs.problems import Problem, problem
from furtif.games.royaumes.packs.spelling import folded, keys_meant_by

_CURLY = "“”«»‘’„"
_NEXT_ENTRY = re.compile(r'"\w*"\s*[],"]|[\w.]+\s*=')
_BOOLEANS = dict.fromkeys(("oui", "vrai", "yes", "on"), "true") | dict.fromkeys(
    ("non", "faux", "no", "off"), "false"
)
_BY_MESSAGE = {
    "Cannot overwrite": "key_twice",
    "Duplicate inline": "key_twice",
    "Cannot": "table_twice",
    "Unescaped": "backslash",
    "Invalid hex": "backslash",
    "Escaped character": "backslash",
}


def syntax_problem(text: str, error: ValueError) -> Problem:
    message, _, where = str(error).partition(" (at ")
    lines, position = text.split("\n"), [int(each) for each in re.findall(r"\d+", where)]
    if message == "Unterminated string" and text.count('"""') % 2:
        return Problem((), "open_long_text", line=text.count("\n", 0, text.rindex('"""')) + 1)
    if message.startswith("Expected \"'"):  # it has looked for the closing quote up to the end of the file
        return Problem((), "open_text", line=text.count("\n", 0, text.rindex("'")) + 1)
    number, column = position or (len(lines), len(lines[-1]) + 1)
    line = lines[number - 1]
    before, after = line[: column - 1], line[column - 1 :]
    if not before.strip() and message in ("Unclosed array", "Invalid value"):
        # The parser only notices at the next statement, so the fault is on the last line that says something.
        written = (n for n in range(number - 1, 0, -1) if lines[n - 1].partition("#")[0].strip())
        if message == "Unclosed array" or "=" in after:
            return problem((), "no_comma", bracket="]")._replace(line=next(written, number))
    return _cause(message, before, after)._replace(line=number)


def _cause(message: str, before: str, after: str) -> Problem:
    """`before` and `after` are the line, cut where the parser stopped."""
    if code := next((code for start, code in _BY_MESSAGE.items() if message.startswith(start)), None):
        return problem((), code)
    if message.startswith(("Illegal character '\\n'", "Unterminated", "Found invalid character '\\n'")):
        return problem((), "curly_quotes" if before.rstrip().endswith("”") else "open_text")
    culprit, is_value = after[:1], "=" in before or message == "Invalid value"
    quote = before.rstrip()[-1:]
    lacks_a_comma = message.startswith("Unclosed") and _NEXT_ENTRY.match(after)
    if is_value and quote in ('"', "'") and quote in after and not lacks_a_comma:
        return problem((), "quote_in_text" if quote == '"' else "apostrophe_in_text")
    if culprit and culprit in _CURLY:
        return problem((), "curly_quotes")
    if culprit and not (culprit.isalnum() or (culprit.isascii() and culprit.isprintable())):
        name = unicodedata.name(culprit, "unknown character").lower()
        return problem((), "stray_character", name=name, number=f"U+{ord(culprit):04X}")
    return _in_value(message, before, after) if is_value else _in_key(before, after)


def _in_value(message: str, before: str, after: str) -> Problem:
    word = re.split(r"[,#\]}]", after)[0].strip()[:40]
    if message == "Invalid value":
        if not word:
            return problem((), "no_value")
        if word.lower() in ("true", "false"):
            return problem((), "capital_boolean")
        if right := _BOOLEANS.get(word.lower()):
            return problem((), "not_a_boolean", right=right, word=word)
        return problem((), "bare_text", word=word.strip('"'))
    if message.startswith("Expected newline") and before.rstrip()[-1:].isdigit():
        return problem((), "after_number")
    if after[:1].isalpha() and not after[:1].isascii():
        return problem((), "accented_key", letter=after[0])
    if message.startswith("Invalid initial character for a key") or (
        message == "Unclosed inline table" and not after.strip()
    ):
        return problem((), "open_table")
    if message.startswith("Unclosed"):
        return problem((), "no_comma", bracket="]" if message == "Unclosed array" else "}")
    return problem((), "syntax")


def _in_key(before: str, after: str) -> Problem:
    word, equals, _ = (before + after).partition("=")
    if (
        equals
        and not re.fullmatch(r"[\w-]+", word.strip(), re.ASCII)
        and (keys := keys_meant_by(folded(word)))
    ):
        return problem((), "translated_key", right=keys[0], word=word.strip())
    is_header = before.lstrip().startswith("[")
    if (equals or is_header) and after[:1].isalpha() and not after[:1].isascii():
        return problem((), "accented_key", letter=after[0])
    return problem((), "bad_header" if is_header else "syntax")
