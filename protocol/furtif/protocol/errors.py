"""Error codes. They are stable: clients translate them."""

from typing import Literal

from pydantic import ValidationError

ErrorCode = Literal[
    "bad_message",
    "hello_first",
    "already_hello",
    "bad_token",
    "bad_password",
    "bad_code",
    "barred",
    "bad_name",
    "bad_text",
    "bad_options",
    "bad_seat",
    "unknown_game",
    "no_room",
    "room_full",
    "not_host",
    "not_seated",
    "not_in_room",
    "banned",
    "in_progress",
    "not_playing",
    "cannot_give_up",
    "too_few_players",
    "too_many_players",
    "unknown_prompt",
    "stale_prompt",
    "illegal_action",
    "paused",
    "rated",
    "not_practice",
    "bad_reveal",
    "no_replay",
    "bad_replay",
    "rate_limited",
    "too_many_connections",
    "too_many_guesses",
    "too_many_rooms",
    "too_many_bots",
    "too_many_spectators",
    "room_spent",
    "store_failed",
    "room_broken",
    "elsewhere",
    "removed",
    "cannot_claim",
    "no_claim",
    "not_agreed",
    "must_wait",
    "no_player",
    "which_player",
    "challenge_open",
    "player_busy",
    "too_many_challenges",
    "no_challenge",
    "cannot_take_back",
    "bad_pack",
    "no_brought_packs",
    "too_many_packs",
]


class Refusal(Exception):
    """A client's mistake, or a request that cannot be served now. It changes nothing."""

    def __init__(self, code: ErrorCode, message: str, re: int | None = None) -> None:
        super().__init__(code, message, re)
        self.code: ErrorCode = code
        self.message = message
        self.re = re

    def __str__(self) -> str:
        return self.message


class Elsewhere(Refusal):
    """The answer to a request with `redirect`, when another node of a cluster would serve it better."""

    def __init__(self, node: str) -> None:
        super().__init__("elsewhere", "connect to the node that is named, and ask again without 'redirect'")
        self.node = node


def first_problem(error: ValidationError) -> str:
    """Name the field and the cause, but not the value, which may be a token or a hidden card."""
    problem = error.errors(include_input=False, include_url=False)[0]
    field = ".".join(str(part) for part in problem["loc"])
    return f"{field[:40]!a}: {problem['msg']}"
