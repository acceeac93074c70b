"""The single server's tests, with the players of each table on different nodes."""

import importlib
import inspect

_MODULES = (
    "lobby.test_accounts",
    "lobby.test_matchmaking",
    "lobby.test_replays",
    "room.test_actions",
    "room.test_commands",
    "room.test_dealer",
    "room.test_royaumes",
    "test_field_reports",
)
_INSIDES = ("site.store", "site.folder", "site.lobby")
_OF_ONE_NODE = {
    "test_codes_and_passwords_cannot_be_guessed",  # each node counts an address's guesses
    "test_the_lobby_lists_public_rooms_as_they_change_and_never_private_ones",  # the other node's lags
}


def _holds_for_a_cluster(name, test):
    return (
        name.startswith("test_")
        and name not in _OF_ONE_NODE
        and "site" in inspect.signature(test).parameters
        and not any(part in inspect.getsource(test) for part in _INSIDES)
    )


globals().update(
    (f"{module.rpartition('.')[2]}_{name.removeprefix('test_')}", test)
    for module in _MODULES
    for name, test in vars(importlib.import_module(f"tests.server.{module}")).items()
    if _holds_for_a_cluster(name, test)
)
