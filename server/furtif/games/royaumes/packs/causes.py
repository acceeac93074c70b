"""Every kind of problem in a pack, by its code: how grave it is, and its cause in each language."""

from typing import Literal, NamedTuple

Severity = Literal["mistake", "flaw", "note"]
"""A pack with a mistake does not load, one with a flaw may not be winnable, and a note is only advice."""


class Wording(NamedTuple):
    en: str
    fr: str


class Cause(NamedTuple):
    severity: Severity
    in_file: Wording
    in_form: Wording
    """For the editor, whose reader sees no key and no id."""


def _cause(severity: Severity, en: str, fr: str, *in_form: str) -> Cause:
    return Cause(severity, Wording(en, fr), Wording(*in_form or (en, fr)))


def _mistake(en: str, fr: str, *in_form: str) -> Cause:
    return _cause("mistake", en, fr, *in_form)


def _syntax(en: str, fr: str) -> Cause:
    return _cause("mistake", f"this is not valid TOML: {en}", f"ce n’est pas du TOML valide : {fr}", en, fr)


def _flaw(en: str, fr: str, *in_form: str) -> Cause:
    return _cause("flaw", en, fr, *in_form)


def _note(en: str, fr: str, *in_form: str) -> Cause:
    return _cause("note", en, fr, *in_form)


_OF_THE_FILE = {
    "unreadable": _mistake("cannot be read: {why}", "lecture impossible : {why}"),
    "too_many_packs": _mistake(
        "a server offers {most} packs at most, each under a name of its own",
        "un serveur propose {most} aventures au plus, chacune sous son propre nom",
    ),
    "too_big": _mistake("a pack has at most {most} KiB", "une aventure fait {most} Kio au plus"),
    "encoding": _mistake(
        "this is neither UTF-8 nor Windows-1252; save the file as UTF-8",
        "ce n’est ni de l’UTF-8 ni du Windows-1252 ; enregistrez le fichier en UTF-8",
    ),
    "too_deep": _mistake("lists or tables are nested too deep", "trop de listes ou de tables imbriquées"),
    "not_a_pack": _mistake(
        "this is not a pack; start one with: furtif pack new",
        "ce n’est pas une aventure ; commencez-en une avec : furtif pack new",
        "this is not an adventure",
        "ce n’est pas une aventure",
    ),
    "no_format": _mistake(
        "this is required, as format = 2",
        "c’est obligatoire, sous la forme format = 2",
        "the file must start with format = 2",
        "le fichier doit commencer par format = 2",
    ),
    "newer_format": _mistake(
        "this pack needs a newer Furtif", "cette aventure demande un Furtif plus récent"
    ),
}

_OF_SYNTAX = {
    "syntax": _syntax(
        'a line is a [header], or a key and its value, as in title = "Cave"',
        'une ligne est un [en-tête], ou une clé et sa valeur, comme title = "Grotte"',
    ),
    "quote_in_text": _syntax(
        'a quote inside a text ends it; write it as \\", or use “ and ”',
        'un guillemet droit dans un texte le termine ; écrivez \\", ou bien « et »',
    ),
    "apostrophe_in_text": _syntax(
        'an apostrophe ends a text in single quotes; put the text in double quotes (")',
        'une apostrophe termine un texte entre apostrophes ; mettez-le entre guillemets droits (")',
    ),
    "open_text": _syntax(
        'this text has a line break, or lacks its closing quote; a text of several lines goes between """',
        "ce texte contient un retour à la ligne, ou son guillemet final manque ; sur plusieurs lignes, "
        'mettez-le entre """',
    ),
    "open_long_text": _syntax(
        'this text starts with """ and needs """ at its end',
        'ce texte commence par """ et doit finir par """',
    ),
    "curly_quotes": _syntax(
        'use straight quotes (") around a text', 'mettez des guillemets droits (") autour d’un texte'
    ),
    "backslash": _syntax(
        "write a backslash inside a text twice: \\\\",
        "dans un texte, doublez la barre oblique inverse : \\\\",
    ),
    "capital_boolean": _syntax("write true and false in lower case", "écrivez true et false en minuscules"),
    "not_a_boolean": _syntax("write {right} in place of {word}", "écrivez {right} à la place de {word}"),
    "bare_text": _syntax(
        'a text or an id goes in quotes, as in "{word}", and a number is written in digits',
        'un texte ou un identifiant va entre guillemets, comme "{word}", et un nombre s’écrit en chiffres',
    ),
    "no_value": _syntax("a value is missing after =", "il manque une valeur après ="),
    "after_number": _syntax(
        "a number is whole and stands alone, as in combat = 2",
        "un nombre est entier et s’écrit seul, comme combat = 2",
    ),
    "no_comma": _syntax(
        "a comma is missing, or else the closing {bracket}",
        "il manque une virgule, ou bien le {bracket} final",
    ),
    "open_table": _syntax(
        "what is between {{ and }} stays on one line, with no comma at its end",
        "ce qui est entre {{ et }} tient sur une ligne, sans virgule à la fin",
    ),
    "bad_header": _syntax(
        "a header has dots and no spaces, as in [coeur.cards.2]",
        "un en-tête a des points et pas d’espaces, comme [coeur.cards.2]",
    ),
    "accented_key": _syntax(
        "a key with '{letter}' must be in quotes, or written without accents",
        "une clé avec « {letter} » va entre guillemets, ou s’écrit sans accents",
    ),
    "translated_key": _syntax("write {right} in place of {word}", "écrivez {right} à la place de {word}"),
    "stray_character": _syntax("remove the {name} ({number})", "retirez le caractère {number} ({name})"),
    "key_twice": _syntax("this key is given twice", "cette clé est donnée deux fois"),
    "table_twice": _syntax("this table is given twice", "cette table est donnée deux fois"),
}

_OF_KEYS_AND_TYPES = {
    "unknown_key": _mistake("unknown key; {advice}", "clé inconnue ; {advice}"),
    "given_twice": _mistake(
        "given twice, the second time as '{typed}'", "donné deux fois, la seconde sous la forme « {typed} »"
    ),
    "control_character": _mistake(
        "a text cannot hold control or direction characters",
        "un texte ne peut pas contenir de caractères de contrôle ou de direction",
    ),
    "not_a_number": _mistake(
        "this must be a whole number, without quotes", "il faut un nombre entier, sans guillemets"
    ),
    "not_true_or_false": _mistake(
        "this must be true or false, without quotes", "il faut true (oui) ou false (non), sans guillemets"
    ),
    "not_a_text": _mistake("this must be a text, in quotes", "il faut un texte, entre guillemets"),
    "not_a_list": _mistake('this must be a list, such as ["key"]', 'il faut une liste, comme ["cle"]'),
    "not_a_table": _mistake(
        "this must be a table, such as {{ sword = 1 }}", "il faut une table, comme {{ epee = 1 }}"
    ),
    "not_a_text_or_table": _mistake(
        "this must be a text in quotes if it is one, or else a table such as {{ back = true }}",
        "il faut un texte entre guillemets si c’en est un, ou sinon une table comme {{ back = true }}",
    ),
    "not_an_id": _mistake(
        'an id has 1 to 32 letters or digits; for two, write ["key", "seal"]',
        'un identifiant a de 1 à 32 lettres ou chiffres ; pour deux, écrivez ["cle", "sceau"]',
    ),
    "not_one_of": _mistake("this must be {expected}", "il faut {expected}"),
    "too_low": _mistake("this must be greater than or equal to {ge}", "il faut au moins {ge}"),
    "too_high": _mistake("this must be less than or equal to {le}", "il faut au plus {le}"),
    "long_list": _mistake("there can be {max_length} at most", "il en faut {max_length} au plus"),
    "invalid": _mistake("this value cannot be used here", "cette valeur ne convient pas ici"),
}
UNFIT_FOR_A_FORM = frozenset(_OF_THE_FILE | _OF_SYNTAX | _OF_KEYS_AND_TYPES)
"""The mistakes that the editor cannot make, and could neither show nor mend."""

_OF_CONTENT = {
    "required": _mistake("this is required", "c’est obligatoire", "fill this in", "à remplir"),
    "missing": _mistake("'{key}' is missing", "il manque « {key} »"),
    "empty_text": _mistake(
        "this text must have at least 1 character",
        "ce texte ne peut pas être vide",
        "fill this in",
        "à remplir",
    ),
    "long_text": _mistake(
        "this text must have at most {max_length} characters",
        "ce texte doit faire {max_length} caractères au plus",
    ),
    "empty_list": _mistake(
        "this list cannot be empty", "cette liste ne peut pas être vide", "pick one", "choisissez-en un"
    ),
    "no_kingdom": _mistake(
        "a pack has at least one kingdom, such as [coeur]",
        "une aventure a au moins un royaume, comme [coeur]",
        "add a kingdom",
        "ajoutez un royaume",
    ),
    "needs_format_2": _mistake("this key needs format = 2", "cette clé demande format = 2"),
    "unknown_item": _mistake(
        "'{item}' is not in [items]; {advice}",
        "« {item} » n’est pas dans [items] ; {advice}",
        "no card gives '{item}'",
        "aucune carte ne donne « {item} »",
    ),
    "ungiven_item": _mistake(
        "'{item}' is not in [items], and no card gives it; {advice}",
        "« {item} » n’est pas dans [items], et aucune carte ne donne cet objet ; {advice}",
        "no card gives '{item}'",
        "aucune carte ne donne « {item} »",
    ),
    "unknown_bonus": _mistake(
        "'{item}' is not in [bonuses]; {advice}",
        "« {item} » n’est pas dans [bonuses] ; {advice}",
        "there is no bonus '{item}'",
        "il n’y a pas de bonus « {item} »",
    ),
    "unknown_choice": _mistake(
        "'{choice}' is not remembered by any choice; {advice}",
        "aucun choix ne retient « {choice} » ; {advice}",
        "this asks for an answer that no choice remembers any more",
        "ceci demande une réponse qu’aucun choix ne retient plus",
    ),
    "over_maximum": _mistake(
        "this is more than max, {most}",
        "c’est plus que max, {most}",
        "this is more than the maximum, {most}",
        "c’est plus que le maximum, {most}",
    ),
    "same_id": _mistake("a bonus has the same id", "un bonus a le même identifiant"),
    "useless_use": _mistake("say what it does: heal, or tunnel", "dites ce qu’il fait : heal, ou tunnel"),
    "item_hearts": _mistake(
        "only a bonus gives hearts; use the card's 'heal'",
        "seul un bonus donne des cœurs ; utilisez le « heal » de la carte",
        "only a bonus gives hearts when it is won",
        "seul un bonus donne des cœurs quand on le gagne",
    ),
    "bonus_use": _mistake("only an item can be used up", "seul un objet peut être utilisé"),
    "box_order": _mistake(
        "each box must need more XP than the one before",
        "chaque case doit demander plus d’XP que la précédente",
    ),
    "item_twice": _mistake(
        "an item is named twice, but a hero holds one of each",
        "un objet est nommé deux fois, mais un héros n’en porte qu’un de chaque",
    ),
    "no_condition": _mistake(
        "the card has no condition that could fail", "la carte n’a aucune condition qui puisse échouer"
    ),
    "back_and_on": _mistake(
        "a hero cannot both go back and go on", "un héros ne peut pas à la fois reculer et continuer"
    ),
    "lose_and_on": _mistake(
        "a hero who loses items here cannot go on", "un héros qui perd des objets ici ne peut pas continuer"
    ),
    "one_option": _mistake("a choice has two to four options", "un choix a de deux à quatre réponses"),
}

_OF_PLAY = {
    "never_given": _flaw(
        "'{item}' is needed, but no card of this kingdom gives it, nor is it left from before",
        "il faut « {item} », introuvable dans ce royaume : "
        "faites gagner cet objet sur une carte, ou corrigez son nom",
    ),
    "out_of_reach": _flaw(
        "the ace is out of reach: what it needs hangs on an unmet condition, or on luck",
        "l’As est hors d’atteinte : ce qu’il demande dépend d’une condition jamais remplie, ou du hasard",
    ),
    "walled_in": _flaw(
        "cards {cards} send heroes back, so two of them can wall card 0 in; keep one",
        "les cartes {cards} font reculer : deux d’entre elles peuvent enfermer la carte 0 ; gardez-en une",
    ),
    "spent_too_soon": _flaw(
        "this can use up '{item}', which card {card} needs to finish the kingdom",
        "ceci peut dépenser « {item} », que la carte {card} demande pour finir le royaume",
    ),
    "can_be_lost": _flaw(
        "this can take '{item}' away, which card {card} needs to finish {kingdom}",
        "ceci peut faire perdre « {item} », que la carte {card} demande pour finir {kingdom}",
    ),
    "can_be_used": _flaw(
        "a hero can use '{item}' up, which card {card} needs to finish {kingdom}",
        "un héros peut utiliser, donc perdre, « {item} », que la carte {card} demande pour finir {kingdom}",
    ),
    "item_of_some_options": _flaw(
        "this choice can be settled without getting '{item}', which card {card} needs to finish {kingdom}",
        "ce choix peut être réglé sans obtenir « {item} », que la carte {card} demande pour finir {kingdom}",
    ),
    "item_of_one_hero": _flaw(
        "only one hero gets '{item}', which card {card} needs to finish {kingdom}",
        "un seul des héros obtient « {item} », que la carte {card} demande pour finir {kingdom}",
    ),
    "choice_blocks": _flaw(
        "heroes who did not choose '{choice}' cannot finish the kingdom",
        "sans avoir choisi « {choice} », les héros ne peuvent pas finir le royaume",
    ),
    "hero_blocks": _flaw(
        "the other hero, playing alone, cannot finish the kingdom",
        "l’autre héros, s’il joue seul, ne peut pas finir le royaume",
    ),
    "fragments_block": _flaw(
        "heroes have won {held} of the fragments by now, so they cannot finish the kingdom",
        "ici, les héros n’ont que {held} des fragments : ils ne peuvent pas finir le royaume",
    ),
    "ace_sends_away": _flaw(
        "the ace always sends heroes away, so it never gives its fragment",
        "l’As renvoie toujours les héros : il ne donne donc jamais son fragment",
    ),
    "no_free_option": _flaw(
        "every option has a condition, so heroes may have nothing to choose; leave one free",
        "chaque réponse a une condition : les héros peuvent n’avoir rien à choisir ; laissez-en une libre",
    ),
    "start_rewards": _note(
        "card 0 does nothing at the start, only when a hero comes back to it; "
        "what heroes begin with goes in start_items, solo and duo",
        "la carte 0 ne fait rien au départ, seulement quand un héros y revient ; "
        "ce que les héros ont au début va dans start_items, solo et duo",
        "card 0 does nothing at the start, only when a hero comes back to it; "
        "what heroes begin with is on the heroes’ page",
        "la carte 0 ne fait rien au départ, seulement quand un héros y revient ; "
        "ce qu’ils ont au début se règle à la page des héros",
    ),
    "never_met": _note(
        "nobody can have this yet, so the condition is never met",
        "personne ne peut encore avoir cela : la condition n’est jamais remplie",
    ),
}

CAUSES: dict[str, Cause] = _OF_THE_FILE | _OF_SYNTAX | _OF_KEYS_AND_TYPES | _OF_CONTENT | _OF_PLAY
