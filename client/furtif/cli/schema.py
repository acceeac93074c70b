"""`furtif schema`."""

import json


def schema() -> None:
    """Print the protocol's JSON Schema."""
    from furtif.protocol import schema as protocol

    print(json.dumps(protocol.schema(), indent=2))
