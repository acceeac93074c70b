"""`furtif schema`."""

import json

import typer

app = typer.Typer()


@app.command()
def schema() -> None:
    """Print the protocol's JSON Schema."""
    from furtif.protocol import schema as protocol

    print(json.dumps(protocol.schema(), indent=2))
