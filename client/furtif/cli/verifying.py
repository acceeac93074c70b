"""Reads the replay that `furtif verify` or `furtif replay` is given."""

from pathlib import Path

from furtif.bots.wording import CALLED_OFF
from furtif.client import FurtifError
from furtif.client.address import Address
from furtif.client.replays import download
from furtif.games import GAMES, replaying
from furtif.protocol.invitations import read_digest
from furtif.protocol.limits import MAX_REPLAY_BYTES
from furtif.protocol.replay import BadReplay, Replay, read_replay
from furtif.system.failure import Failure

_FORFEITS = {"left": "by leaving", "away": "by staying away", "silent": "by three time-outs in a row"}


def is_link(given: str) -> bool:
    return given.strip().startswith(("http://", "https://"))


def server_in(link: str) -> str:
    return link.partition("/replays/")[0]


def digest_in(given: str) -> str:
    if (digest := read_digest(given)) is None:
        raise Failure(f"{given!a} is neither a digest, of 64 hexadecimal digits, nor a replay's link")
    return digest


def verified(given: str) -> Replay:
    """From a file or a link."""
    try:
        if is_link(given):
            data = download(Address.parse(server_in(given)), digest_in(given))
        else:
            with Path(given).expanduser().open("rb") as file:
                data = file.read(MAX_REPLAY_BYTES + 1)
        replaying.verify(GAMES, replay := read_replay(data))
    except OSError as error:
        raise Failure(f"cannot read {given}: {error.strerror}") from None
    except FurtifError as error:
        raise Failure(error) from None
    except BadReplay as error:
        raise Failure(f"{given} does not verify: {error}") from None
    return replay


def interruptions(replay: Replay, names: list[str]) -> list[str]:
    """A sentence for each forfeit, and one if the game was called off."""
    lines = []
    for each in replay.inputs:
        why = str((each.action or {}).get("why"))
        if each.by == "forfeit" and each.seat is not None:
            lines.append(f"{names[each.seat]} forfeited, {_FORFEITS.get(why, 'for a reason unknown here')}.")
        elif each.by == "called_off":
            lines.append(f"It was called off: {CALLED_OFF.get(why, 'the reason is unknown here')}.")
    return lines


def how_it_was_dealt(replay: Replay, names: list[str]) -> str:
    if replay.branch is not None:
        return f"It is practice, played on from step {replay.branch} of another replay, with that one's seed."
    if replay.deal is None:
        return "Its seed was not pledged, so whoever ran the game could have chosen it."
    seats = list(zip(names, replay.deal.pledges, replay.deal.entropy, strict=True))
    gave = ", ".join(name for name, _, entropy in seats if entropy)
    late = ", ".join(name for name, pledge, entropy in seats if pledge and not entropy)
    dealt = (
        f"The seed holds the entropy of: {gave}."
        if gave
        else "No player gave entropy: the server chose the seed."
    )
    if late:
        return f"{dealt} Pledged, but left out: {late}. The host could thus have chosen between two decks."
    return dealt
