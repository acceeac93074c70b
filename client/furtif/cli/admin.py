"""`furtif admin`: asks the server that uses a data folder."""

import json
import socket
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from furtif.protocol.wire import Json
from furtif.server.ops.admin import KEY_FILE
from furtif.system.failure import Failure

_ANSWER_WITHIN = 30


def ask(data: Path, *request: object) -> list[Json]:
    try:
        door = json.loads((data / KEY_FILE).read_bytes())
        with socket.create_connection(("127.0.0.1", door["port"]), _ANSWER_WITHIN) as connection:
            connection.sendall(f"{door['key']} {json.dumps(request)}\n".encode())
            with connection.makefile("rb") as reader:
                answer = json.load(reader)
    except PermissionError:
        raise Failure(f"only the user who runs the server can read {data}") from None
    except (OSError, ValueError, KeyError):
        raise Failure(f"no server answers for the data folder {data}; name another with --data") from None
    if "error" in answer:
        raise Failure(answer["error"])
    return list(answer["rows"])


def show(rows: list[Json], as_json: bool) -> None:
    if as_json or not rows:
        print(json.dumps(rows, indent=2) if as_json else "None.")
        return
    columns = list(dict.fromkeys(key for row in rows for key in row))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(_cell(row.get(column, ""))) for column in columns))
    Console().print(table)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    if isinstance(value, dict):
        return " ".join(filter(None, value.values()))
    return ("yes" if value else "") if isinstance(value, bool) else str(value)
