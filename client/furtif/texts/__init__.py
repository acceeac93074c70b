"""What players read: one flat JSON catalogue a language, for every client.

A text has `{name}` slots. A key may have variants, such as `key.you` or `key.one`, that fall back on `key`.
"""

import json
import locale
import os
import sys
from collections.abc import Mapping
from importlib.resources import files

LANGUAGES = ("en", "fr")


class Texts:
    def __init__(self, language: str) -> None:
        self.language = language
        self.catalogue: dict[str, str] = json.loads((files(__name__) / f"{language}.json").read_bytes())

    def template(self, key: str, variant: str | None = None) -> str:
        return self.catalogue.get(f"{key}.{variant}") or self.catalogue[key]

    def plural(self, count: float) -> str | None:
        """The variant for a count. French has 0 in the singular."""
        return "one" if count == 1 or (count == 0 and self.language == "fr") else None

    def __call__(self, key: str, variant: str | None = None, /, **values: object) -> str:
        return self.template(key, variant).format(**values)

    def error(self, code: str, message: str) -> str:
        """A refusal as a sentence. A code from a newer server falls back on that server's own words."""
        return self.catalogue.get(f"error.{code}", message)


def system_language(environment: Mapping[str, str] = os.environ) -> str:
    settings = (environment.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    setting = next(filter(None, settings), "")
    if not setting and sys.platform == "win32":
        setting = locale.getlocale()[0] or ""
    return "fr" if setting.lower().startswith(("fr_", "fr.", "fr-", "french")) or setting == "fr" else "en"
