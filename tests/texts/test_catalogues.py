import re
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import furtif.terminal
import furtif.web
from furtif.client.errors import Cause
from furtif.protocol.errors import ErrorCode
from furtif.texts import LANGUAGES, Texts, system_language


def slots(language):
    catalogue = Texts(language).catalogue
    return {
        key: {slot for _, slot, _, _ in Formatter().parse(text) if slot} for key, text in catalogue.items()
    }


def test_both_languages_have_the_same_texts_with_the_same_slots():
    assert slots("fr") == slots("en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_error_has_a_sentence(language):
    keys = {f"error.{code}" for code in get_args(ErrorCode)} | {f"cause.{each}" for each in get_args(Cause)}
    assert keys <= Texts(language).catalogue.keys()


@pytest.mark.parametrize(("client", "pattern"), [(furtif.terminal, "*.py"), (furtif.web, "*.js")])
def test_every_key_that_a_client_names_exists(client, pattern):
    catalogue = Texts("en").catalogue
    groups = "|".join({key.partition(".")[0] for key in catalogue if "." in key})
    source = "".join(path.read_text("utf-8") for path in Path(client.__file__).parent.rglob(pattern))
    named = set(re.findall(rf'"((?:{groups})\.[a-z_.]+)"', source))
    assert len(named) > 80
    assert named <= catalogue.keys()


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "fr"),
        ({"LANG": "fr"}, "fr"),
        ({"LANG": "fr_FR", "LC_ALL": "en_GB"}, "en"),
        ({"LANG": "de_DE", "LC_ALL": ""}, "en"),
    ],
)
def test_the_language_follows_the_system(environment, language):
    assert system_language(environment) == language
