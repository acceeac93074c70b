"""From pledges to a dealt game. Everybody is bound before anybody learns another's entropy."""

from furtif.protocol.deals import REVEAL_SECONDS, hash_of
from furtif.protocol.errors import Refusal
from furtif.server.room import records as r
from furtif.server.room.effects import Caller
from furtif.server.room.publisher import Stage
from furtif.server.room.timing import Grace


class Dealer:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._starter: Caller | None = None
        self.grace = Grace(REVEAL_SECONDS)

    def announce(self, starter: Caller | None = None) -> None:
        """`starter` is answered once the cards are dealt. Raises `Refusal` if the pack is gone."""
        stage, table = self._stage, self._stage.table
        material, digest = table.game.material(table.options), None
        if material:
            digest = hash_of(material)
            table.materials[digest] = material
        pledges = [stage.pledges.get(each.id) for each in table.in_order()]
        stage.pledges.clear()
        self._starter = starter
        stage.record(r.Announced(stage.rng.randbytes(32).hex(), pledges, digest))

    def reveal(self, caller: Caller, entropy: str) -> r.Revealed | None:
        """None if it was revealed before."""
        table = self._stage.table
        if deal := table.deal:
            sitters = table.in_order() if deal.open else table.lineup
            for place, sitter in enumerate(sitters):
                if sitter.id == caller.player and deal.announced.pledges[place] == hash_of(entropy):
                    if deal.entropy[place]:
                        return None
                    if deal.open:
                        return r.Revealed(place, entropy)
        raise Refusal("bad_reveal", "no open deal lists your pledge of that entropy")

    def deal_when_due(self, now: float) -> None:
        """After a restart the wait begins again, with the first who comes back."""
        stage, table = self._stage, self._stage.table
        if not (deal := table.open_deal):
            return
        sitters = table.in_order()
        awaited = any(not sitters[place].left for place in deal.unrevealed())
        deserted = self._starter is not None and not stage.present
        if self.grace.is_over(awaited and bool(stage.present), now) or deserted or not awaited:
            stage.outcome.mail += [caller.ok() for caller in self.take_waiting_callers()]
            stage.record(r.Started(table.game.rules_version, deal.seed, deal.announced.material))

    def take_waiting_callers(self) -> list[Caller]:
        starter, self._starter = self._starter, None
        return [starter] if starter else []
