"""The single server's tests, with the players of each table on different nodes."""

import importlib
import inspect

_MODULES = (
    "lobby.test_accounts",
    "lobby.test_challenges",
    "lobby.test_history",
    "lobby.test_invitations",
    "lobby.test_ladder",
    "lobby.test_matchmaking",
    "lobby.test_packs",
    "lobby.test_pairing",
    "lobby.test_replays",
    "room.test_actions",
    "room.test_claims",
    "room.test_commands",
    "room.test_dealer",
    "room.test_forfeits",
    "room.test_leaving",
    "room.test_royaumes",
    "room.test_story",
    "room.test_take_back",
    "test_field_reports",
    "transport.test_light_states",
)


def _holds_for_a_cluster(name, test):
    marks = {mark.name for mark in getattr(test, "pytestmark", ())}
    return (
        name.startswith("test_")
        and "site" in inspect.signature(test).parameters
        and "single_server" not in marks
    )


globals().update(
    (f"{module.rpartition('.')[2]}_{name.removeprefix('test_')}", test)
    for module in _MODULES
    for name, test in vars(importlib.import_module(f"tests.server.{module}")).items()
    if _holds_for_a_cluster(name, test)
)
