"""The asyncio SDK. The names exported here are its whole public surface; docs/sdk.md describes them."""

from furtif.client.client import Client, Update, connect
from furtif.client.connection import ConnectionChange
from furtif.client.errors import ConnectionFailed, FurtifError, Refused
from furtif.client.fairness import Check
from furtif.client.history import HistoryPage
from furtif.client.replays import Replay
from furtif.client.room import Room, Strategy
from furtif.protocol.games import Action, Event, View
from furtif.protocol.messages import (
    Broadcast,
    Challenge,
    ChatLine,
    ClaimableSeat,
    Committed,
    Exit,
    Frame,
    HeadToHead,
    Intent,
    LadderChanged,
    Left,
    Links,
    Listing,
    Offer,
    PastGame,
    Pointed,
    Prompt,
    Proof,
    PublicRoom,
    Rating,
    Result,
    RoomInfo,
    State,
    StoryStep,
)
from furtif.protocol.rest import RestView
from furtif.protocol.royaumes import RoyaumesView

__all__ = [
    "Action",
    "Broadcast",
    "Challenge",
    "ChatLine",
    "Check",
    "ClaimableSeat",
    "Client",
    "Committed",
    "ConnectionChange",
    "ConnectionFailed",
    "Event",
    "Exit",
    "Frame",
    "FurtifError",
    "HeadToHead",
    "HistoryPage",
    "Intent",
    "LadderChanged",
    "Left",
    "Links",
    "Listing",
    "Offer",
    "PastGame",
    "Pointed",
    "Prompt",
    "Proof",
    "PublicRoom",
    "Rating",
    "Refused",
    "Replay",
    "RestView",
    "Result",
    "Room",
    "RoomInfo",
    "RoyaumesView",
    "State",
    "StoryStep",
    "Strategy",
    "Update",
    "View",
    "connect",
]
