"""From pledges to a dealt game. Everybody is bound before anybody learns another's entropy."""

from furtif.protocol.deals import REVEAL_SECONDS, hash_of
from furtif.protocol.errors import Refusal
from furtif.server.room import records as r
from furtif.server.room.effects import Caller
from furtif.server.room.publisher import Publisher
from furtif.server.room.timing import Grace


class Dealer:
    """Announces a deal, collects the reveals, and starts the match."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self._starter: Caller | None = None
        self.grace = Grace(REVEAL_SECONDS)

    def announce(self, starter: Caller | None = None) -> None:
        """`starter` is answered once the cards are dealt. Raises `Refusal` if the pack is gone."""
        publisher, state = self._publisher, self._publisher.state
        material, digest = state.next_material(), None
        if material:
            digest = hash_of(material)
            state.materials[digest] = material
        pledges = [publisher.pledges.get(each.id) for each in state.in_order()]
        publisher.pledges.clear()
        self._starter = starter
        publisher.record(r.Announced(publisher.rng.randbytes(32).hex(), pledges, digest))

    def reveal(self, caller: Caller, entropy: str) -> r.Revealed | None:
        """None if it was revealed before."""
        state = self._publisher.state
        if deal := state.deal:
            sitters = state.in_order() if deal.open else state.lineup
            for place, sitter in enumerate(sitters):
                if sitter.id == caller.player and deal.announced.pledges[place] == hash_of(entropy):
                    if deal.entropy[place]:
                        return None
                    if deal.open:
                        return r.Revealed(place, entropy)
        raise Refusal("bad_reveal", "no open deal lists your pledge of that entropy")

    def deal_when_due(self, now: float) -> None:
        """After a restart the wait begins again, with the first who comes back."""
        publisher, state = self._publisher, self._publisher.state
        if not (deal := state.open_deal):
            return
        sitters = state.in_order()
        awaited = any(not sitters[place].left for place in deal.unrevealed())
        deserted = self._starter is not None and not publisher.presence.connected
        if self.grace.is_over(awaited and bool(publisher.presence.connected), now) or deserted or not awaited:
            publisher.send(*(caller.ok() for caller in self.take_waiting_callers()))
            # Whoever can read the server's secret could choose between two decks by withholding a reveal.
            rated = state.options.is_rated and not deal.unrevealed()
            publisher.record(
                r.Started(state.game.rules_version, deal.seed, deal.announced.material, rated=rated)
            )

    def take_waiting_callers(self) -> list[Caller]:
        starter, self._starter = self._starter, None
        return [starter] if starter else []
