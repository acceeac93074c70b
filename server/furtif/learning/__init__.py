"""REST for Gymnasium and PettingZoo. It needs the `learning` extra; docs/learning.md describes it."""

try:
    from furtif.learning import against_bots  # noqa: F401 (importing it registers it with Gymnasium)
    from furtif.learning.actions import action_of, index_of
    from furtif.learning.environment import rest_env
    from furtif.learning.observations import observation_of
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    advice = 'in a clone of Furtif, run: pip install ".[learning]"'
    raise ModuleNotFoundError(f"furtif.learning needs {error.name}; {advice}", name=error.name) from None

__all__ = ["action_of", "index_of", "observation_of", "rest_env"]
