"""What the SDK raises."""

from typing import Literal

Cause = Literal["bad_address", "no_host", "refused", "timeout", "tls", "not_furtif", "lost", "closed"]

_CAUSES: dict[Cause, str] = {
    "bad_address": "that is not a server's address or an invitation link",
    "no_host": "no such host",
    "refused": "nothing answers there",
    "timeout": "no answer in time",
    "tls": "the secure connection failed",
    "not_furtif": "what answers there is not a Furtif server",
    "lost": "the connection was lost before the reply, so the request may or may not have been served",
    "closed": "the client is closed",
}


class FurtifError(Exception):
    """The base of `Refused` and `ConnectionFailed`."""


class Refused(FurtifError):
    """The server said no. `code` is one of the protocol's stable error codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)  # as given, so that it can be pickled out of a worker process
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class ConnectionFailed(FurtifError):
    """The server could not be reached, or its reply never came."""

    def __init__(self, address: str, cause: Cause) -> None:
        super().__init__(address, cause)
        self.address = address
        self.cause: Cause = cause

    def __str__(self) -> str:
        return f"{self.address}: {_CAUSES[self.cause]}"
