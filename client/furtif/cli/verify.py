"""`furtif verify`."""

from typing import Annotated

import typer

from furtif.system.failure import Failure


def verify(
    file: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    digest: Annotated[str | None, typer.Option(help="What the players were shown at the end.")] = None,
) -> None:
    """Play a finished game again. Exits 0 only when nothing in it was changed."""
    from furtif.cli.verifying import digest_in, how_it_was_dealt, interruptions, is_link, verified

    expected = {digest_in(each) for each in (digest, file if is_link(file) else None) if each is not None}
    replay = verified(file)
    if expected - {replay.digest}:
        raise Failure(f"{file} is not the game that has that digest: its own is {replay.digest}")
    names = [seat.name for seat in replay.seats]
    winners = ", ".join(names[seat] for seat in replay.result.winners) or "nobody"
    print(f"Verified: {replay.game}, {len(replay.inputs)} inputs by {', '.join(names)}; won by {winners}.")
    for line in interruptions(replay, names):
        print(line)
    print(how_it_was_dealt(replay, names))
    print(f"Seed:   {replay.seed}\nDigest: {replay.digest}")
    if expected:
        print("That is the digest that you gave.")
    else:
        print("Anyone can make a file that holds together. To rule that out, add the players' --digest.")
