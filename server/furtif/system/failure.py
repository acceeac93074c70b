from collections.abc import Iterator
from contextlib import contextmanager


class Failure(Exception):
    """Ends the command with this one line, and no traceback."""


@contextmanager
def needing_the_cluster_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise Failure(
            f'a cluster needs {error.name}; in a clone of Furtif, run: pip install ".[cluster]"'
        ) from None
