import pytest

from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import invitation_link, read_code
from furtif.protocol.text import checked_name


@pytest.mark.parametrize(
    "name", ["Zoé", "Zoe\u0301", "李", "<b>x</b>", "[red]", "مريم", "👩\u200d🚀", "x" * 32]
)
def test_a_name_is_kept_as_typed(name):
    assert checked_name(f" {name} ") == name


@pytest.mark.parametrize(
    "name", ["", "  ", "\u200b", "x" * 33, "a\nb", "\x1b[2J", "a\x9bb", "a\u202eb", "a\u2028b"]
)
def test_a_name_that_is_blank_long_or_disturbing_is_refused(name):
    with pytest.raises(Refusal) as refusal:
        checked_name(name)
    assert refusal.value.code == "bad_name"


@pytest.mark.parametrize(
    "name", [*"\u3164\u2800\u115f\u1160\uffa0\U0001d159", "\u2060\u00ad\ufe0f", "\u3164 \u200d\u2800"]
)
def test_a_name_that_shows_as_nothing_is_refused(name):
    with pytest.raises(Refusal, match="cannot be blank"):
        checked_name(name)


@pytest.mark.parametrize(
    "typed",
    [
        "K7QMXW",
        " k7q-mxw ",
        "k7q mxw\n",
        "Ｋ７ＱＭＸＷ",
        "K7Q–MXW.",
        invitation_link("https://cards.test/cards/", "K7QMXW"),
        'furtif play "http://10.0.0.2:8470/?room=k7q-mxw&from=chat"',
        "http://cards.test/K7QMXW/",
    ],
)
def test_a_code_is_read_however_it_is_typed(typed):
    assert read_code(typed) == "K7QMXW"


@pytest.mark.parametrize("typed", ["", "K7QMX", "K7QMXWW", "K0QMXW", "http://cards.test/"])
def test_what_is_no_code_is_not_read_as_one(typed):
    assert read_code(typed) is None
