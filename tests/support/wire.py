"""Holds what the server really sends to the protocol's models."""

from furtif.protocol.messages import parse_message
from furtif.protocol.wire import Unknown, UnknownView


def hold_to_model(message):
    """Every field is declared, has its declared type, and belongs to a known kind."""
    model = parse_message(message)
    assert model is not None, message
    assert model.model_dump(exclude_unset=True) == message
    if message["type"] == "state":
        parts = [model.view, *model.events, *(model.prompt.legal if model.prompt else [])]
        assert not any(isinstance(part, Unknown | UnknownView) for part in parts), message
    return message
