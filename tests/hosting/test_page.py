"""docs/hosting.md keeps up with the command."""

import re

from typer.main import get_command

from furtif.cli.commands import app
from tests.support.programs import ROOT

PAGE = (ROOT / "docs/hosting.md").read_text("utf-8")
COMMANDS = get_command(app).commands


def test_it_names_every_flag_and_each_has_the_variable_that_it_promises():
    for option in COMMANDS["serve"].params:
        (flag,) = option.opts
        assert re.search(f"`{flag}[ `]", PAGE), flag
        assert option.envvar == f"FURTIF_{flag.removeprefix('--').upper().replace('-', '_')}"


def test_it_names_every_command_of_the_operator():
    assert set(COMMANDS["admin"].commands) <= set(re.findall(r"^\| `(\w+)", PAGE, re.M))
