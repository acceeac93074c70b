"""The single server's tests, with the players of each table on different nodes."""

import importlib
import inspect

for module in ("acting", "deals", "field_reports", "identities", "ladder", "replays", "rooms", "royaumes"):
    for name, test in vars(importlib.import_module(f"tests.server.test_{module}")).items():
        if name.startswith("test_") and "site" in inspect.signature(test).parameters:
            # Those that reach into one server's files or insides have their like in test_nodes.py.
            if not any(f"site.{part}" in inspect.getsource(test) for part in ("store", "folder", "lobby")):
                assert name not in globals(), name
                globals()[name] = test
