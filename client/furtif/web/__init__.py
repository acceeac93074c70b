"""The browser client: ES modules with no build step, which the server hands out as they are."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from furtif.protocol.requests import REPEATABLE
from furtif.texts import LANGUAGES


def site() -> dict[str, bytes]:
    """Every file by its path, with the catalogues that it shares with the terminal."""
    found = dict(_walk(files(__name__) / "static", ""))
    found |= {
        f"{language}.json": (files("furtif.texts") / f"{language}.json").read_bytes()
        for language in LANGUAGES
    }
    # Named up front, the modules load side by side instead of one level of imports after another.
    preloads = (
        f'<link rel="modulepreload" href="static/VERSION/{name}">' for name in found if name.endswith(".js")
    )
    head = "\n".join([f'<meta name="repeatable" content="{" ".join(REPEATABLE)}">', *preloads])
    found["index.html"] = found["index.html"].replace(b"<!-- generated -->", head.encode())
    return found


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda each: each.name):
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith((".html", ".css", ".js", ".svg")):
            yield prefix + entry.name, entry.read_bytes()
