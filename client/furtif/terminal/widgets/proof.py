"""A finished game: what the check of its deal found."""

from rich.text import Text

from furtif.client import Check, Proof
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, Words, plain

_LOOKS = {"fair": ("✓", GREEN), "partial": ("✓", GOLD), "redealt": ("!", RED), "failed": ("✗", RED)}


def verdict(words: Words, check: Check) -> Text:
    sign, colour = _LOOKS["redealt" if check.left_out else check.verdict]
    label = words.say(f"deal.{check.verdict}", _variant(check))
    return Text.assemble(f"{sign} ", label, style=f"bold {colour}")


def _variant(check: Check) -> str | None:
    return "left_out" if check.left_out else None


def details(words: Words, check: Check, proof: Proof, link: str | None) -> Text:
    """`link` is None at a practice table, whose server ends with the program."""
    names = words.listed([plain(name) for name in check.left_out])
    values = {"replay.digest": proof.digest, "replay.link": link}
    paragraphs = [
        words.say(f"deal.{check.verdict}.why", _variant(check)),
        words.say("deal.left_out", style=GOLD, names=names) if check.left_out else None,
        words.say("deal.limit", style=MUTED),
        words.say("deal.seed", style=MUTED, seed=proof.seed),
        *(
            Text.assemble(words.say(key, style="bold"), "\n", plain(value))
            for key, value in values.items()
            if value
        ),
    ]
    return Text("\n\n").join(filter(None, paragraphs))
