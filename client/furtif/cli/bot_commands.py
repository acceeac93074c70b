"""The commands for people who write bots."""

import typer

app = typer.Typer()
