"""`furtif admin`: asks the server that uses a data folder."""

import json
import socket
from pathlib import Path
from typing import Annotated, Any

import typer

from furtif.cli.flags import AsJson, Data, data_folder
from furtif.protocol.limits import MAX_BROADCAST
from furtif.system.failure import Failure

app = typer.Typer(
    name="admin",
    help="List and close a running server's rooms, ban players, and speak to everybody.",
    no_args_is_help=True,
)

Row = dict[str, Any]
_ANSWER_WITHIN = 30
Player = Annotated[str, typer.Argument(metavar="PLAYER", help="An id, or a name that only one player has.")]


@app.command()
def rooms(data: Data = None, as_json: AsJson = False) -> None:
    """List the rooms in use, and the games that wait for their players."""
    show(ask(data, "rooms"), as_json)


@app.command()
def close(room: Annotated[str, typer.Argument(help="Its code.")], data: Data = None) -> None:
    """Send a room's members away, and delete it with its game."""
    ask(data, "close", room)
    print("The room is closed.")


@app.command()
def players(
    named: Annotated[str, typer.Argument(help="A part of a name.")] = "",
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """List players, newest first."""
    show(ask(data, "players", named), as_json)


@app.command()
def ban(
    who: Player,
    address: Annotated[
        bool, typer.Option("--address", help="Also refuse all who come from where they are now.")
    ] = False,
    data: Data = None,
) -> None:
    """Take a player out of their rooms, and keep them out of the server."""
    (row,) = ask(data, "ban", who, address)
    print(f"{row['name']} ({row['player']}) is banned.")
    if address:
        print(
            f"So is {', '.join(row['addresses'])}."
            if row["addresses"]
            else "No address is: they are not connected."
        )


@app.command()
def unban(who: Player, data: Data = None) -> None:
    """Let a player, and the addresses banned with them, back in."""
    (row,) = ask(data, "unban", who)
    print(f"{row['name']} ({row['player']}) may come back.")


@app.command()
def code(who: Player, data: Data = None) -> None:
    """Make the code that gives a player their games back, at a new address or on a new device."""
    (row,) = ask(data, "code", who)
    print(f"{row['code']} works once, for {row['seconds'] // 60} minutes. Give it to {row['name']} alone.")


@app.command()
def say(
    words: Annotated[
        list[str], typer.Argument(metavar="TEXT", help=f"One line, of {MAX_BROADCAST} characters at most.")
    ],
    data: Data = None,
) -> None:
    """Tell everybody who is connected, before a restart for instance."""
    from furtif.protocol.errors import Refusal
    from furtif.protocol.text import checked_broadcast

    try:
        text = checked_broadcast(" ".join(words))
    except Refusal as refusal:
        raise Failure(refusal.message) from None
    (row,) = ask(data, "say", text)
    count = row["players"]
    print(f"Sent to {count} {'player' if count == 1 else 'players'}." if count else "Nobody is connected.")


def ask(given: Path | None, *request: object) -> list[Row]:
    from furtif.server.ops.admin import KEY_FILE

    data = data_folder(given)
    try:
        endpoint = json.loads((data / KEY_FILE).read_bytes())
        with socket.create_connection(("127.0.0.1", endpoint["port"]), _ANSWER_WITHIN) as connection:
            connection.sendall(f"{endpoint['key']} {json.dumps(request)}\n".encode())
            with connection.makefile("rb") as reader:
                answer = json.load(reader)
    except PermissionError:
        raise Failure(f"only the user who runs the server can read {data}") from None
    except (OSError, ValueError, KeyError):
        raise Failure(f"no server answers for the data folder {data}; name another with --data") from None
    if "error" in answer:
        raise Failure(answer["error"])
    return list(answer["rows"])


def show(rows: list[Row], as_json: bool) -> None:
    from rich import box, console, table, text

    if as_json or not rows:
        print(json.dumps(rows, indent=2) if as_json else "None.")
        return
    columns = list(dict.fromkeys(key for row in rows for key in row))
    grid = table.Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for column in grid.columns:
        column.overflow = "fold"
    for row in rows:
        grid.add_row(*(text.Text(_cell(row.get(column, ""))) for column in columns))
    console.Console().print(grid)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    if isinstance(value, dict):
        return " ".join(filter(None, value.values()))
    return ("yes" if value else "") if isinstance(value, bool) else str(value)
