"""How keys and ids may be typed, and what to tell an author who typed one that does not exist.

A key that only looks like the typed one is never suggested: `goto` is not `go_on`.
"""

import re
import unicodedata
from collections.abc import Collection
from typing import get_args

from pydantic import BaseModel

from furtif.games.royaumes.packs.causes import Wording

ALIASES = {"as": "ace", "valet": "jack", "dame": "queen", "roi": "king"}
"""Cards may go by their French names."""

_OTHER_WORDS = {
    "ladder": "echelle escalade ladders stairs",
    "snow": "flocon neige froid froid_mortel snowflake cold",
    "tunnel": "souterrain",
    "combat": "fight attack damage degats degat attaque",
    "trial": "epreuve epreuve_physique",
    "travel": "voyage deplacement",
    "heal": "soins soin soigne guerison healing health heals",
    "items": "objet objets item object objects gives give donne gain loot reward",
    "xp": "experience exp",
    "title": "titre name nom",
    "name": "nom title titre",
    "label": "title titre name nom libelle reponse",
    "text": "texte description histoire story",
    "texts": "textes",
    "emblem": "embleme icone icon emoji image",
    "credit": "auteur author",
    "ending": "fin end",
    "endings": "fins",
    "cards": "cartes carte card",
    "heroes": "heros personnages personnage",
    "bonuses": "bonus",
    "boxes": "cases",
    "start_items": "inventaire inventory objets_de_depart",
    "start": "depart debut",
    "max": "maximum",
    "needs": "condition conditions condition_de_passage conditions_de_passage requires require besoin si if",
    "spends": "depense consomme consumes uses pay pays",
    "otherwise": "sinon else consequence",
    "lose": "perd perte perte_de_vie penalty damage degats",
    "back": "retour recule retour_en_arriere go_back flee fuir",
    "go_on": "continue continuer",
    "lose_items": "lose_item loses_item loses_items perd_objet perd_objets objet_perdu remove_item drop",
    "to_start": "retour_au_depart restart back_to_start",
    "choices": "choix choice options option",
    "choose": "choix choices",
    "luck": "hasard chance random",
    "helped_by": "aide aide_par",
    "remember": "retient souvenir",
    "use": "utiliser utilisation usage",
    "climbs": "grimpe escalade",
    "max_hearts": "coeurs_max",
    "hearts": "coeurs",
    "en": "english anglais",
    "fr": "french francais",
    "coeur": "hearts heart",
    "trefle": "clubs club",
    "carreau": "diamonds diamond",
    "pique": "spades spade",
}
_SYNONYMS = {key: frozenset(words.split()) for key, words in _OTHER_WORDS.items()}
"""By key: the words that mean the same, in English or in the French of the rules sheet."""

_EXPLAINED = (
    (
        "to_start",
        "goto go_to go move move_to send send_to teleport jump aller aller_a va_a",
        Wording(
            "a card can only send heroes to card 0, with to_start = true",
            "une carte ne peut envoyer les héros qu’à la carte 0, avec to_start = true",
        ),
    ),
    (
        "combat",
        "hearts heart coeurs coeur pv hp life vie vies lose perd",
        Wording(
            "hearts are lost with 'combat' or 'trial' and won with 'heal'; items are lost with 'lose_items'",
            "on perd des cœurs avec « combat » ou « trial », on en gagne avec « heal », "
            "et on perd des objets avec « lose_items »",
        ),
    ),
    (
        "lose",
        "hearts heart coeurs coeur pv hp life vie vies combat trial",
        Wording(
            "a failed condition takes hearts with 'lose'",
            "une condition manquée retire des cœurs avec « lose »",
        ),
    ),
    (
        "ladder",
        "fragment fragments",
        Wording(
            "the ace gives its fragment by itself, and a card asks for some with 'needs_fragments'",
            "l’As donne son fragment tout seul, et une carte en demande avec « needs_fragments »",
        ),
    ),
)
"""In a table that has the first key, these words have no key of their own."""

_MOST_LISTED = 25


def folded(name: str) -> str:
    """A key or an id, whatever its case, accents and spacing."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("œ", "oe"))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return "_".join(re.split(r"[\s_'’-]+", plain.strip()))


def keys_meant_by(word: str) -> list[str]:
    return [key for key, words in _SYNONYMS.items() if word in words]


def advice_on_key(word: str, known: Collection[str], model: type[BaseModel] | None) -> Wording:
    """`model` is the table's, unless its keys are ids."""
    for key, words, explanation in _EXPLAINED:
        if key in known and word in words.split():
            return explanation
    meanings = [word, *keys_meant_by(word)]
    if same := [key for key in meanings if key in known]:
        return _did_you_mean(same[0])
    if inner := [f"{key}.{each}" for key, keys in _inner_keys(model) for each in meanings if each in keys]:
        return Wording(f"here, write {' or '.join(inner)}", f"ici, écrivez {' ou '.join(inner)}")
    is_a_word_of_ours = word in _SYNONYMS or len(meanings) > 1
    for key in () if is_a_word_of_ours else known:
        if any(
            _is_misspelt(word, each) for each in (key, *_SYNONYMS.get(key, ())) if each == key or each[5:]
        ):
            return _did_you_mean(key)
    return _listed(known) or Wording("see the keys in docs/packs.md", "les clés sont dans docs/packs.md")


def advice_on_id(word: str, known: Collection[str]) -> Wording:
    if close := next((each for each in known if _is_misspelt(word, each)), None):
        return _did_you_mean(close)
    return _listed(known) or Wording("none is defined by that name", "rien n’est défini sous ce nom")


def _did_you_mean(key: str) -> Wording:
    return Wording(f"did you mean '{key}'?", f"vouliez-vous dire « {key} » ?")


def _listed(known: Collection[str]) -> Wording | None:
    names = ", ".join(known)
    is_short = 0 < len(known) <= _MOST_LISTED
    return Wording(f"expected one of: {names}", f"au choix : {names}") if is_short else None


def _inner_keys(model: type[BaseModel] | None) -> list[tuple[str, Collection[str]]]:
    """The tables that stand directly in this one, each with its own keys."""
    return [
        (key, kind.model_fields)
        for key, field in (model.model_fields if model else {}).items()
        for kind in (field.annotation, *(get_args(field.annotation) if field.default is None else ()))
        if isinstance(kind, type) and issubclass(kind, BaseModel)
    ]


def _is_misspelt(word: str, right: str) -> bool:
    """Whether they differ by one slip of the hand: a letter added, dropped, changed or swapped."""
    if word.replace("_", "") == right.replace("_", ""):
        return True
    if len(right) < 3:
        return False
    same = next((n for n, pair in enumerate(zip(word, right, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return abs(len(word) - len(right)) == 1
    ours, theirs = right[same:], word[same:]
    is_swap = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    return is_swap or ours[1:] == theirs or ours == theirs[1:] or (len(right) > 3 and ours[1:] == theirs[1:])
