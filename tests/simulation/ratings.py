"""Nobody is rated for a game that they did not play. Worked out from the journals, not from the server."""

from collections import Counter

from furtif.server.room import records as r


class Ratings:
    """What the ladder must hold."""

    def __init__(self):
        self.games, self.wins = Counter(), Counter()

    def before(self, story, record):
        """Given each record of a room, before it is applied."""
        table = story.table
        match record:
            case r.Configured() if record.options.get("rated") and not (
                table.length and table.options.is_rated
            ):
                story.agreed = {table.host.id} if table.host else set()
            case r.Sat() if record.player not in table.queue and record.seat not in table.seats:
                story.agreed.add(record.player)
            case r.Watched() if record.queued:
                story.agreed.add(record.player)
            case r.Readied():
                story.agreed.add(table.seats[record.seat].id)
            case r.Announced() if table.options.is_rated:
                missing = table.people().keys() - story.agreed - {table.host.id}
                assert not missing, "a rated game was dealt to somebody who had not agreed"
            case r.Started():
                assert not (record.rated and table.deal.unrevealed()), "a deal with a seat left out is rated"
                story.is_rated, story.agreed = record.rated, story.agreed & table.queue.keys()
            case r.Played() if story.is_rated and record.by == "bot":
                occupant = table.seats[record.seat]
                assert occupant.bot or record.seat in _forfeits(story), "a bot played for somebody's rating"

    def finished(self, story, winners):
        if not story.is_rated or story.inputs[-1]["by"] == "called_off":
            return
        assert winners and not _forfeits(story) & {*winners}, "a forfeited seat has won"
        for seat, occupant in enumerate(story.table.lineup):
            assert occupant.bot or seat in story.moved, "somebody is rated for a game that they did not play"
            entrant = "normal" if occupant.fell_back else occupant.bot or occupant.id
            self.games[entrant] += 1
            self.wins[entrant] += seat in winners

    def check(self, rows):
        expected = {entrant: (games, self.wins[entrant]) for entrant, games in self.games.items()}
        assert {entrant: (games, wins) for entrant, games, wins in rows} == expected, "the ladder is wrong"


def _forfeits(story):
    return {each["seat"] for each in story.inputs if each["by"] == "forfeit"}
