"""How cards are written. Stealth depends on the suit, so each of the four has its own colour."""

from collections.abc import Iterable

from rich.text import Text

from furtif.terminal.words import Words

SIGN = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
ON_DARK = {"S": "#f2f2f2", "H": "#ff7b72", "D": "#79b8ff", "C": "#7ddc8c"}
ON_PAPER = {"S": "#16181d", "H": "#c4161c", "D": "#1450b8", "C": "#12702c"}


def rank_of(words: Words, card: str) -> str:
    return words("ranks").split()["A23456789TJQK".index(card[0])]


def label(words: Words, card: str) -> str:
    return rank_of(words, card) + SIGN[card[1]]


def written(words: Words, cards: Iterable[str]) -> Text:
    return Text(" ").join(Text.assemble((label(words, card), f"bold {ON_DARK[card[1]]}")) for card in cards)
