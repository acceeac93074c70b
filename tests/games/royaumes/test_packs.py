"""Packs as people really write and save them."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.games.royaumes.packs import read_pack, starter
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.problems import PackError
from furtif.games.royaumes.simulation import play
from tests.support.packs import WHOLE_PACK

CLEAN = re.sub(r"emblem = .*\n", "", WHOLE_PACK).replace('"A meal"', '"L’été à Trèfle"')


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def problems(data):
    try:
        return [str(flaw) for flaw in read_pack(data if isinstance(data, bytes) else data.encode())[1]]
    except PackError as error:
        return [str(problem) for problem in error.problems]


@pytest.mark.parametrize("text", [starter(), starter("fr"), WHOLE_PACK], ids=["en", "fr", "format 1"])
def test_the_starter_is_sound_and_can_be_won(text):
    pack, flaws = read_pack(text.encode())
    assert flaws == []
    assert all(play(pack, party, 1).won for party in ("alec", "both"))
    assert Pack.model_validate_json(pack.stored) == pack


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace("\n", " \t\n  ").rstrip().encode(),
        re.sub(r"(?m)^[\[\w.]+", lambda key: key[0].upper(), CLEAN).encode(),
        CLEAN.replace('["key", "trophy"]', '[" KEY ", "Trophy"]')
        .replace('"The lock"', '" The  lock "')
        .encode(),
        CLEAN.replace("[coeur", '["Cœur"').replace("[trefle", '["Tre\u0300fle"').encode(),
        CLEAN.replace("cards.ace", "cards.As").replace("cards.jack", "cards.valet").encode(),
        CLEAN.replace("helped_by", '"Helped by"').replace("start_items", "start-items").encode(),
        CLEAN.replace('items = ["seal"]', 'items = "seal"').encode(),
    ],
    ids=range(12),
)
def test_however_it_is_saved_it_loads_as_the_clean_one(saved):
    assert read_pack(saved) == read_pack(CLEAN.encode())


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("combat = 2", "combta = 2", "coeur.cards.2.combta: unknown key; did you mean 'combat'?"),
        ("combat = 2", 'combat = "2"', "coeur.cards.2.combat: this must be a whole number, without quotes"),
        ("combat = 2", "combat = -2", "coeur.cards.2.combat: this must be greater than or equal to 0"),
        ("xp = 2", "Combat = 3", "coeur.cards.2.combat: given twice, the second time as 'Combat'"),
        ("ladder = true", "ladder = 1", "coeur.cards.1.ladder: this must be true or false, without quotes"),
        ("ladder = true", "ladder = True", "this is not valid TOML: write true and false in lower case"),
        (
            'items = ["key"]',
            'items = ["kye"]',
            "coeur.cards.10.items: 'kye' is not in [items]; did you mean 'key'?",
        ),
        (
            "otherwise = { back = true }",
            "otherwise = { bak = true }",
            "coeur.cards.9.otherwise.bak: unknown key",
        ),
        (
            'title = "Start"',
            "title = “Start”",
            'this is not valid TOML: use straight quotes (") around a text',
        ),
        ('title = "Start"', 'title\xa0= "Start"', "this is not valid TOML: remove the no-break space"),
        ('title = "Start"', 'title = "\\u001b[2J"', "coeur.cards.0.title.en: a text cannot hold control"),
        (
            'title = "Start"',
            'title.de = "Start"',
            "coeur.cards.0.title.de: unknown key; expected one of: en, fr",
        ),
        ("[trefle]", "[trèfle]", "this is not valid TOML: a key with 'è' must be in quotes"),
        ("format = 1", "format = 3", "format: this pack needs a newer Furtif"),
        ("solo = { start = 7", "solo = { start = 12", "solo.start: this is more than max, 10"),
        (
            "snow = true",
            "otherwise.lose = 1",
            "coeur.cards.4.otherwise: the card has no condition that could fail",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line_card_field_and_cause(old, new, told):
    text = changed(old, new)
    line = line_of(text, "combat = 2") if "twice" in told else line_of(CLEAN, old)
    assert any(problem.startswith(f"line {line}: {told}") for problem in problems(text)), problems(text)


def test_all_the_mistakes_are_named_at_once():
    text = (
        changed("[coeur.cards.12]", "[coeur.cards.13]")
        .replace('title = "Start"\n', "", 1)
        .replace("xp = 2", "pv = 2")
    )
    told = [problem.split(": ", 1)[1] for problem in problems(text)]
    assert told[:2] == ["coeur.cards: '12' is missing", "coeur.cards.0.title: this is required"]
    assert len(told) == 7


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            'items = ["key"]',
            "",
            "coeur.cards.9.spends: 'key' is needed, but no card of this kingdom gives it",
        ),
        ('needs = ["message"]', 'needs = ["rope"]\notherwise.back = true', "can wall card 0 in"),
        ('items = ["key"]', 'items = ["key"]\nneeds = ["seal"]', "coeur.cards.ace: the ace is out of reach"),
        (
            'spends = ["coin"]',
            'spends = ["key"]',
            "coeur.cards.king.spends: this can use up 'key', which card 9 needs",
        ),
    ],
)
def test_a_pack_that_cannot_always_be_finished_loads_with_its_flaw(old, new, told):
    (flaw,) = read_pack(changed(old, new).encode())[1]
    assert told in str(flaw)
    assert flaw.line


def test_a_key_that_an_earlier_kingdom_spent_or_that_luck_can_withhold_is_not_counted_on():
    head, tail = CLEAN.split("[trefle]")
    (flaw,) = problems(head + "[trefle]" + tail.replace('items = ["key"]', "", 1))
    assert "trefle.cards.9.spends: 'key' is needed" in flaw
    luck = 'luck = [{ text = "a", items = ["key"] }, { text = "b", items = ["coin"] }]'
    assert "out of reach" in problems(changed('items = ["key"]', luck))[0]
    assert problems(changed('items = ["key"]', luck.replace('items = ["coin"]', "heal = 1"))) == []


def test_what_is_no_pack_at_all():
    assert problems(b"#" * 600_000) == ["a pack has at most 512 KiB"]
    assert problems("x = " + "[" * 5000) == ["lists or tables are nested too deep"]
    assert problems("") == ["this is not a pack; start one with: furtif pack new"]
    mixed = CLEAN.encode().replace(b"A spring", b"Une source glac\xe9e", 1)
    assert problems(mixed) == [
        f"line {line_of(CLEAN, 'A spring')}: this is neither UTF-8 nor Windows-1252; save the file as UTF-8"
    ]


@settings(max_examples=150)
@given(
    st.integers(0, 200),
    st.sampled_from(["1", "-1.5", "true", '""', "[]", "[[1]]", "{}", "{ a = [] }", "1979-05-27"]),
)
def test_any_value_anywhere_is_a_pack_or_a_message(number, value):
    assignments = list(re.finditer(r"(?m)^(\w+ = ).*", CLEAN))
    at = assignments[number]
    assert all(
        problem.startswith("line ") for problem in problems(CLEAN[: at.end(1)] + value + CLEAN[at.end() :])
    )
