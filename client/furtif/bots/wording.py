CALLED_OFF = {
    "unplayed": "a player forfeited before everybody had moved",
    "nobody_returned": "nobody came back after the server stopped",
    "abandoned": "all its players left",
    "too_long": "it grew too long for its room",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
