"""The checker names the cause of a problem, in both languages, and finds what can block a format 2 pack."""

from string import Formatter

import pytest

from furtif.games.royaumes.packs import read_pack
from furtif.games.royaumes.packs.causes import CAUSES
from furtif.games.royaumes.packs.problems import PackError

HEAD = 'format = 2\ntitle = "T"\n'


def problems(text):
    try:
        return read_pack((HEAD + text).encode())[1]
    except PackError as error:
        return error.problems


def on_a_card(lines):
    (problem,) = problems(f'[coeur.cards.2]\ntitle = "C"\n{lines}\nxp = 1\n')
    return problem


def found(cards, more=""):
    """`cards` maps each card of Cœur to its keys."""
    tables = "".join(f'{id} = {{ title = "C", {keys} }}\n' for id, keys in cards.items())
    return [(each.code, ".".join(map(str, each.path))) for each in problems(f"[coeur.cards]\n{tables}{more}")]


def test_each_cause_has_the_same_slots_in_both_languages():
    def slots(text):
        return {slot for _, slot, _, _ in Formatter().parse(text) if slot}

    for code, cause in CAUSES.items():
        assert slots(cause.in_file.en) == slots(cause.in_file.fr), code
        assert slots(cause.in_form.en) == slots(cause.in_form.fr) <= slots(cause.in_file.en), code


@pytest.mark.parametrize(
    ("typed", "advised", "misleading"),
    [
        ("goto = 0", "to_start = true", "go_on"),
        ("otherwise.goto = 0", "to_start = true", "go_on"),
        ('otherwise.lose_item = "key"', "'lose_items'?", "'lose'"),
        ('lose_item = "key"', "'lose_items'?", "'lose'"),
        ("lose = 1", "'combat' or 'trial'", "did you mean"),
        ("coeurs = 1", "won with 'heal'", "did you mean"),
        ("back = true", "otherwise.back", "did you mean"),
        ("echelle = true", "'ladder'?", "heal"),
        ("echele = true", "'ladder'?", "heal"),
        ('"Échelle" = true', "'ladder'?", "heal"),
        ("flocon = true", "'snow'?", "luck"),
        ("soins = 2", "'heal'?", "snow"),
        ('objet = "cle"', "'items'?", "text"),
        ("trail = 1", "'trial'?", "title"),
        ("needsxp = 1", "'needs_xp'?", "'needs'"),
        ("fragment = 1", "by itself", "did you mean"),
        ("spares = 1", "docs/packs.md", "spends"),
        ("needs_key = 1", "docs/packs.md", "did you mean"),
        ("[items.potion]\nheal = 3\n[coeur.cards.3]\ntitle = 'D'", "use.heal", "healing"),
        ("[items.potion]\nsoins = 3\n[coeur.cards.3]\ntitle = 'D'", "use.heal", "healing"),
        ("[items.shield]\ncombat = 1\n[coeur.cards.3]\ntitle = 'D'", "reduces.combat or spares.combat", "?"),
    ],
)
def test_only_a_key_of_the_same_meaning_is_suggested(typed, advised, misleading):
    problem = on_a_card(typed)
    assert problem.code == "unknown_key"
    assert advised in problem.cause() and misleading not in problem.cause()
    assert problem.cause("fr").startswith("clé inconnue ; ")


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ('text = "Il dit "bonjour" et part"', "quote_in_text"),
        ('text = "Il crie "À moi !""', "quote_in_text"),
        ('text = ""Halte", dit-il"', "quote_in_text"),
        ('text = "Il dit " non ""', "quote_in_text"),
        ('text = { fr = "Il dit "non"" }', "quote_in_text"),
        ('luck = [{ text = "a "b" c" }]', "quote_in_text"),
        ("text = 'L'été'", "apostrophe_in_text"),
        ('text = "Une ligne\net une autre"', "open_text"),
        ("text = 'Une ligne\net une autre'", "open_text"),
        ("text = 'Sans fin", "open_text"),
        ('text = "Sans fin', "open_text"),
        ('text = """Sans fin', "open_long_text"),
        ('text = "Courbe”', "curly_quotes"),
        ("text = « Courbe »", "curly_quotes"),
        ('text = "C:\\jeux"', "backslash"),
        ("ladder = oui", "not_a_boolean"),
        ("ladder = Non", "not_a_boolean"),
        ("otherwise = { back = vrai }", "not_a_boolean"),
        ("ladder = FALSE", "capital_boolean"),
        ("text = Été", "bare_text"),
        ("items = [clé]", "bare_text"),
        ("combat = deux", "bare_text"),
        ("combat =", "no_value"),
        ("combat = 2 cœurs", "after_number"),
        ("combat = 1,5", "after_number"),
        ('items = ["a" "b"]', "no_comma"),
        ('items = ["a"', "no_comma"),
        ("otherwise = { back = true lose = 1 }", "no_comma"),
        ("otherwise = {\nback = true }", "open_table"),
        ("échelle = true", "translated_key"),
        ('condition de passage = "cle"', "translated_key"),
        ("helped_by.épée = 1", "accented_key"),
        ("combat : 2", "syntax"),
        ("[coeur cards 3]", "bad_header"),
        ("[coeur.cards.2]", "table_twice"),
        ('title = "Encore"', "key_twice"),
    ],
)
def test_a_line_that_is_not_toml_gets_its_cause(typed, code):
    problem = on_a_card(typed)
    assert (problem.code, problem.line) == (code, 5)
    assert problem.told("fr").startswith("ligne 5 : ce n’est pas du TOML valide : ")


def test_a_problem_deep_in_a_choice_has_its_own_line():
    option = '[[coeur.cards.2.choices]]\nlabel = "A"\n[[coeur.cards.2.choices.luck]]\nheal = 1\n'
    (problem,) = problems(f'[coeur.cards.2]\ntitle = "C"\n{option}{option}xp = 99\n')
    assert (problem.path[3:], problem.line) == (("choices", 1, "luck", 0, "xp"), 13)


@pytest.mark.parametrize(
    ("head", "code"),
    [
        ('title = "T"', "no_format"),
        ('format = "2"\ntitle = "T"', "not_one_of"),
        ('format = 2\ntitle = ""', "empty_text"),
    ],
)
def test_one_slip_is_one_problem(head, code):
    with pytest.raises(PackError) as raised:
        read_pack(f'{head}\n[coeur.cards.2]\ntitle = "C"'.encode())
    assert [each.code for each in raised.value.problems] == [code]


def test_an_item_may_have_an_apostrophe_in_its_name():
    pack, _ = read_pack(f'{HEAD}[coeur.cards.2]\ntitle = "C"\nitems = "Clé d’or"'.encode())
    assert pack.items["cle_d_or"].name.fr == "Clé d’or"


KEY, LOCK = 'items = "key"', 'needs = "key"'


def choice(*options):
    return f"choices = [{', '.join(f'{{ label = {chr(39)}O{chr(39)}, {each} }}' for each in options)}]"


@pytest.mark.parametrize(
    ("cards", "code", "path"),
    [
        ({2: choice(KEY, "heal = 2"), "ace": LOCK}, "item_of_some_options", "2.choices"),
        (
            {2: choice('luck = [{ items = "key" }, { xp = 1 }]', "back = true"), "ace": LOCK},
            "item_of_some_options",
            "2.choices",
        ),
        ({2: f"for_hero.mia.{KEY}", "ace": LOCK}, "item_of_one_hero", "2.for_hero"),
        ({2: KEY, 3: 'lose_items = "key"', "ace": LOCK}, "can_be_lost", "3.lose_items"),
        ({2: KEY, 3: 'luck = [{ lose_items = "key" }]', "ace": LOCK}, "can_be_lost", "3.luck.0.lose_items"),
        ({2: KEY, 3: choice('spends = "key"', "xp = 1"), "ace": LOCK}, "can_be_lost", "3.choices.0.spends"),
        (
            {2: KEY, 3: 'lose_items = "key"', 9: f'{LOCK}, items = "seal"', "ace": 'needs = "seal"'},
            "can_be_lost",
            "3.lose_items",
        ),
        ({"ace": "needs_fragments = 1"}, "fragments_block", "ace.needs_fragments"),
        ({2: f'{KEY}, needs_hero = "mia"', "ace": LOCK}, "hero_blocks", "2.needs_hero"),
        (
            {2: choice('remember = "oath"', "xp = 1"), "ace": 'needs_choice = "oath"'},
            "choice_blocks",
            "ace.needs_choice",
        ),
        ({2: "to_start = true", 3: "needs_xp = 1, otherwise.to_start = true"}, "walled_in", "3.otherwise"),
        ({2: "to_start = true", 3: choice("back = true", "needs_xp = 1")}, "walled_in", "3.choices"),
        ({"ace": "to_start = true"}, "ace_sends_away", "ace.to_start"),
        ({"ace": choice("back = true", "to_start = true")}, "ace_sends_away", "ace.choices"),
        ({2: KEY, 3: choice(LOCK, "needs_xp = 1")}, "no_free_option", "3.choices"),
        ({0: KEY}, "start_rewards", "0.items"),
        ({2: "needs_fragments = 2"}, "never_met", "2.needs_fragments"),
    ],
)
def test_what_can_block_the_ace_is_named_where_it_stands(cards, code, path):
    assert found(cards) == [(code, f"coeur.cards.{path}")]


@pytest.mark.parametrize(
    "cards",
    [
        {2: choice(f"combat = 2, {KEY}", "back = true"), "ace": LOCK},
        {2: choice(KEY, "heal = 2"), 3: KEY, "ace": LOCK},
        {2: choice(KEY, 'items = "rope"'), "ace": 'needs_one_of = ["key", "rope"]'},
        {2: choice(f'spends = "message", {KEY}', "back = true"), "ace": LOCK},
        {2: choice('remember = "oath"', "back = true"), "ace": 'needs_choice = "oath"'},
        {2: choice('needs_hero = "mia"', 'needs_hero = "alec"')},
        {2: KEY, "ace": f'{LOCK}, lose_items = "key", otherwise.lose_items = "key"'},
        {"ace": 'needs_hero = "mia", otherwise = { lose = 2, go_on = true }'},
        {"ace": choice("combat = 3", "back = true")},
    ],
)
def test_what_cannot_block_it_is_no_flaw(cards):
    assert found(cards) == []


def test_an_item_is_followed_into_later_kingdoms():
    later = f'[trefle.cards.ace]\ntitle = "A"\nneeds_fragments = 1\n{LOCK}\n'
    assert found({2: KEY}, later) == []
    assert found({2: KEY}, f"{later}[items.key]\nuse.heal = 1") == [("can_be_used", "items.key.use")]
    assert found({2: KEY, 3: 'lose_items = "key"'}, later) == [("can_be_lost", "coeur.cards.3.lose_items")]
    assert found({2: choice(KEY, "xp = 1")}, later) == [("item_of_some_options", "coeur.cards.2.choices")]
    assert found({"ace": choice(KEY, "xp = 1")}, later) == [
        ("item_of_some_options", "coeur.cards.ace.choices")
    ]
