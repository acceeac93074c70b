"""A table as text."""

from furtif.protocol.wire import Json


def drawn(view: Json, names: list[str]) -> str:
    """The hand is that of the seat whose view this is."""
    lines = [f"turn {view['turn']}, {view['phase']}, {view['deck']} in the deck"]
    for seat, (name, player) in enumerate(zip(names, view["players"], strict=True)):
        track = " ".join(
            player["position"] if player["square"] == square else " ." for square in range(1, 11)
        )
        hand = " ".join(view["hand"]) if seat == view["seat"] else "?? " * player["cards"]
        state = f"wounds {player['wounds']}  {hand}" if player["position"] else "out"
        lines.append(f"{name}  {track}  {state}".rstrip())
    if view["battle"] and view["battle"]["to_beat"]:
        lines.append(f"to beat: {' '.join(view['battle']['to_beat'])}")
    return "\n".join(lines)
