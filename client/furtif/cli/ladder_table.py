"""Reads a server's ladder for `furtif ladder`, and lays it out. It makes no player."""

from functools import partial
from urllib.parse import urlencode

from pydantic import ValidationError
from rich.cells import cell_len

from furtif.cli.flags import password_asker
from furtif.client import ConnectionFailed, Rating, Refused
from furtif.client.address import Address
from furtif.client.pages import fetch
from furtif.protocol.text import is_control
from furtif.protocol.wire import Outgoing
from furtif.system.failure import Failure

_MOST_BYTES = 1 << 20


class LadderPage(Outgoing):
    game: str
    only: str | None
    ladder: list[Rating]


def read(typed: str, game: str, only: str | None, password: str | None) -> LadderPage:
    address, query = Address.parse(typed), urlencode({"game": game, "only": only or ""})
    get = partial(fetch, address, f"ladder.json?{query}", _MOST_BYTES, "no_ladder")
    try:
        try:
            return LadderPage.model_validate_json(get(password))
        except Refused as refusal:
            if refusal.code != "bad_password" or password:
                raise
            if not (password := password_asker(None, "The server's password")()):
                raise Failure(
                    "this server needs its password; give it with --password or FURTIF_PASSWORD"
                ) from None
            return LadderPage.model_validate_json(get(password))
    except Refused as refusal:
        causes = {
            "bad_password": "that is not this server's password",
            "no_ladder": f"{address.page} has no ladder of {game} to show, or is an older server",
        }
        raise Failure(causes.get(refusal.code, f"{refusal.message}; try again in a moment")) from None
    except ValidationError:
        raise ConnectionFailed(address.page, "not_furtif") from None


def lines(page: LadderPage) -> list[str]:
    if not page.ladder:
        who = {"people": "No person", "programs": "No program"}.get(page.only or "", "Nobody")
        return [f"{who} is rated yet. Play a quick match, or run: furtif bot run FILE ADDRESS --ladder"]
    names = [_name(each) for each in page.ladder]
    width = max(map(cell_len, ["player", *names]))
    table = [f"rank  {'player':{width}}  rating   games    won"]
    for name, each in zip(names, page.ladder, strict=True):
        mark, padding = "?" if each.provisional else " ", " " * (width - cell_len(name))
        table.append(f"{each.rank:4}  {name}{padding}  {each.rating:6}{mark} {each.games:6} {each.wins:6}")
    if any(each.provisional for each in page.ladder):
        table += ["", "? provisional: it takes about 30 quick matches against other players to settle"]
    return table


def _name(rating: Rating) -> str:
    name = "".join(each for each in rating.name if not is_control(each))
    return f"{name} (house bot)" if rating.player is None else f"{name} (bot)" if rating.program else name
