"""The browser client: ES modules with no build step, which the server hands out as they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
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
    head = "\n".join([f'<meta name="repeatable" content="{" ".join(REPEATABLE)}">', *_code_tags(found)])
    found["index.html"] = found["index.html"].replace(b"<!-- generated -->", head.encode())
    return found


def _code_tags(names: Iterable[str]) -> Iterator[str]:
    """Named up front, modules load side by side. A game's and the editor's are only listed, for later."""
    listed = defaultdict(list)
    for name in names:
        match name.split("/"):
            case ["games", folder, _, *_] | ["editor" as folder, _]:
                listed[folder].append(f"static/VERSION/{name}")
            case _ if name.endswith(".js") and name != "worker.js":
                yield f'<link rel="modulepreload" href="static/VERSION/{name}">'
    for folder, paths in listed.items():
        yield f'<meta name="files of {folder}" content="{" ".join(paths)}">'


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda each: each.name):
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith((".html", ".css", ".js", ".json", ".svg", ".png")):
            yield prefix + entry.name, entry.read_bytes()
