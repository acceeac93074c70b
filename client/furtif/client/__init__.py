"""The asyncio SDK. The names exported here are its whole public surface; docs/sdk.md describes them."""

from furtif.client.client import Client, Update, connect
from furtif.client.connection import ConnectionChange
from furtif.client.errors import ConnectionFailed, FurtifError, Refused
from furtif.client.room import Room, Strategy
from furtif.protocol.messages import (
    Action,
    ChatLine,
    Committed,
    Event,
    Left,
    Listing,
    Offer,
    Pointed,
    Prompt,
    PublicRoom,
    Result,
    RoomInfo,
    State,
    View,
)
from furtif.protocol.rest import RestView
from furtif.protocol.royaumes import RoyaumesView

__all__ = [
    "Action",
    "ChatLine",
    "Client",
    "Committed",
    "ConnectionChange",
    "ConnectionFailed",
    "Event",
    "FurtifError",
    "Left",
    "Listing",
    "Offer",
    "Pointed",
    "Prompt",
    "PublicRoom",
    "Refused",
    "RestView",
    "Result",
    "Room",
    "RoomInfo",
    "RoyaumesView",
    "State",
    "Strategy",
    "Update",
    "View",
    "connect",
]
