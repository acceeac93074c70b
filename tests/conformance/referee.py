"""A referee that knows the 22 rules of REST and nothing of the server's code.

It replays the game from the players' actions. Only what chance decides (the deal, flips, draws and who wins
a quick fight) is read from the server's states, and is then checked for being possible.
A "picture" is the state of every seat, in order, and then a spectator's, all taken after the same action.
"""

from collections import Counter
from itertools import combinations

from tests.conformance import track
from tests.conformance.cards import PACK, answers, leads, rejectable, square, strikes
from tests.conformance.stock import Stock


def canonical(actions):
    """Actions in a form where neither their order nor that of their cards or seats matters."""
    return sorted(
        [(key, sorted(value) if isinstance(value, list) else value) for key, value in sorted(action.items())]
        for action in actions
    )


def expect(what, shown, due):
    assert shown == due, f"{what} should be {due}, and the server says {shown}"


class Referee:
    def __init__(self, options, picture):
        self.showdown = options.get("showdown", 8)
        self.open = options.get("open", False)
        self.brawl = options.get("brawl", True)
        self.seats = range(len(picture) - 1)
        self.turn = 0
        self.hands = [set(state["view"]["hand"]) for state in picture[:-1]]
        self.positions = [player["position"] for player in picture[-1]["view"]["players"]]
        self.wounds = [0 for _ in self.seats]
        self.peeked = [set() for _ in self.seats]
        self.dodged = {}
        self.prompts = {}
        self.committed = set()
        self.moving = False
        self.winners = None
        # Seen by all since the last reveal: naming one leaks nothing, even if it is back in a hand.
        self.face_up = set()
        self.buried_unseen = set()
        self.met = Counter()

        self._picture = picture
        self._script = self._game()
        next(self._script)
        self._compare()

    def judge(self, seat, action, picture):
        """Play one action, and compare the outcome with the picture taken after it."""
        self._picture = picture
        self.buried_unseen = set()
        self._script.send((seat, action))
        self._compare()

    def secrets_from(self, seat):
        """The cards that a seat, or a spectator (None), must not be told of now."""
        secrets = self.buried_unseen.union(*self.hands) - self.face_up
        return secrets if seat is None else secrets - self.hands[seat] - self.peeked[seat]

    # The game is a generator that stops wherever a player must act, so that it reads in the rules' order.

    def _game(self):
        self._set_up()
        quiet_turns = 0
        while len(self._living()) > 1:
            self.turn += 1
            showdown = 0 < self.showdown <= quiet_turns
            fought = yield from self._turn(showdown)
            quiet_turns = 0 if fought else quiet_turns + 1
        self.winners = self._living()
        yield

    def _living(self):
        """The living seats, in turn order (rule 3)."""
        order = [(self.turn + step) % len(self.seats) for step in self.seats]
        return [seat for seat in order if self.wounds[seat] < 2]

    def _ask(self, kind, legal):
        """Prompt several seats at once, and return their actions when all have acted."""
        self.prompts = {seat: (kind, actions) for seat, actions in legal.items()}
        chosen = {}
        while self.prompts:
            seat, action = yield
            del self.prompts[seat]
            chosen[seat] = action
            self.committed.add(seat)
        if kind != "move":
            self.committed = set()
        return chosen

    def _set_up(self):
        expect("rule 2: the hands' sizes", [len(hand) for hand in self.hands], [5 for _ in self.seats])
        undealt = PACK.difference(*self.hands)
        expect("rule 1: the number of cards not dealt", len(undealt), 52 - 5 * len(self.seats))
        self.stock = Stock(undealt, self.positions, self._deck_size())

    def _turn(self, showdown):
        paths = self._reveal((yield from self._moves()))
        crossed = track.pairs(paths) if showdown else track.crossings(paths)
        apart = yield from self._stealth({} if showdown else paths, crossed)
        crossed -= apart

        crossers = set().union(*crossed)
        self._draw(
            {seat: 2 if path.momentum <= 2 else 1 for seat, path in paths.items() if seat not in crossers}
        )

        links = crossed | (track.brawls(paths, crossed) - apart if self.brawl else set())
        battles = track.battles(paths, crossed, links)
        self.met["showdown"] += showdown
        self.met["two battles in a turn"] += len(battles) > 1
        for battle in battles:
            yield from self._battle(battle)
        return bool(battles)

    def _moves(self):
        movers = [seat for seat in self._living() if self.hands[seat]]
        self.met["move with an empty hand"] += len(self._living()) - len(movers)
        self.moving, cards = True, {}
        for group in [[seat] for seat in movers] if self.open else [movers]:
            legal = {seat: [{"type": "move", "card": card} for card in self.hands[seat]] for seat in group}
            for seat, action in (yield from self._ask("move", legal)).items():
                cards[seat] = action["card"]
                if self.open:
                    self.face_up.add(action["card"])
        self.moving, self.committed = False, set()
        return cards

    def _reveal(self, cards):
        self.peeked = [set() for _ in self.seats]
        self.face_up = {*cards.values(), *filter(None, self.positions)}
        paths = {}
        for seat in self._living():
            old, card = self.positions[seat], cards.get(seat)
            if card:
                self.hands[seat].remove(card)
                self.stock.discard(seat, old if square(card) else card)
                self.positions[seat] = card if square(card) else old
            new = self.positions[seat]
            paths[seat] = track.Path(square(old), square(new), stealthy=new != old and new[1] == old[1])
        return paths

    def _stealth(self, paths, crossed):
        legal = {}
        for seat in paths:
            if threats := track.dodgeable(seat, paths, crossed):
                subsets = [some for size in range(len(threats) + 1) for some in combinations(threats, size)]
                legal[seat] = [{"type": "dodge", "seats": list(some)} for some in subsets]
        chosen = yield from self._ask("dodge", legal)
        self.dodged = {seat: action["seats"] for seat, action in chosen.items()}
        self.met["dodge"] += sum(map(bool, self.dodged.values()))
        return {frozenset((seat, other)) for seat, others in self.dodged.items() for other in others}

    def _draw(self, due):
        rounds = range(max(due.values(), default=0))
        wanted = [seat for drawn in rounds for seat in self._living() if due.get(seat, 0) > drawn]
        served = wanted[: len(self.stock.cards)]
        gained = {seat: self._hand_shown(seat) - self.hands[seat] for seat in self._living()}
        self.stock.draw(served, gained, self._deck_size())
        for seat, cards in gained.items():
            self.hands[seat] |= cards
        for dodger, others in self.dodged.items():
            self.peeked[dodger].update(*(gained.get(other, ()) for other in others))
        self.met["short draw"] += len(served) < len(wanted)
        self.met["reshuffle"] += all(layout.reshuffled for layout in self.stock.layouts)
        return set().union(*gained.values())

    def _battle(self, battle):
        self.met["battle"] += 1
        self.met["brawl"] += bool(battle.bystanders)
        seat, action = yield from self._first_lead(battle.leaders)
        order = [seat, *(other for other in battle.crossers if other != seat), *battle.bystanders]
        played = []
        while action["type"] != "yield":
            cards = action["cards"] if action["type"] == "strike" else [action["card"]]
            self.hands[seat].difference_update(cards)
            self.face_up.update(cards)
            played += cards
            if action["type"] == "block":
                self.met["block"] += 1
                kind, legal = "lead", leads(self.hands[seat])
            else:
                seat = order[(order.index(seat) + 1) % len(order)]
                kind, legal = "answer", answers(self.hands[seat], cards)
            self.met[f"{kind} with an empty hand"] += not self.hands[seat]
            action = (yield from self._ask(kind, {seat: legal}))[seat]
        self._wound(seat, played, order)

    def _first_lead(self, leaders):
        racers = [seat for seat in leaders if self.hands[seat]]
        self.met["tied leader with an empty hand"] += len(leaders) > max(len(racers), 1)
        if len(racers) < 2:
            seat = (racers or leaders)[0]
            self.met["lead with an empty hand"] += not racers
            return seat, (yield from self._ask("lead", {seat: leads(self.hands[seat])}))[seat]
        self.met["quick fight"] += 1
        chosen = yield from self._ask("quick", {seat: strikes(self.hands[seat]) for seat in racers})
        starters = [seat for seat in racers if self._hand_shown(seat) != self.hands[seat]]
        assert len(starters) == 1, f"rule 13: one of {racers} should have led, and {starters} did"
        return starters[0], chosen[starters[0]]

    def _wound(self, loser, played, fighters):
        self.wounds[loser] += 1
        buried = [*played, self.positions[loser]]
        self.positions[loser] = None
        out = self.wounds[loser] == 2
        if out:
            self.buried_unseen, self.hands[loser] = self.hands[loser], set()
        # Rule 18 does not say whether the hand is shuffled in with the rest; one packet allows either.
        self.stock.bury(loser, [*buried, *self.buried_unseen])
        due = {
            seat: max(0, 5 + self.wounds[seat] - len(self.hands[seat]))
            for seat in fighters
            if seat in self._living()
        }
        rejected = frozenset() if out else self._flip(loser, sum(due.values()))
        drawn = self._draw(due)
        if any(layout.reshuffled for layout in self.stock.layouts):
            # A flip that was rejected in public may have gone straight back into the deck, and been drawn.
            self.face_up |= drawn & rejected

    def _flip(self, seat, then_drawn):
        card = self._picture[-1]["view"]["players"][seat]["position"]
        assert card in PACK and square(card), f"rule 18: seat {seat} should stand on a number, not on {card}"
        rejected = rejectable({square(position) for position in self.positions if position})
        self.met["flip that empties the deck"] += card in rejected
        self.stock.flip(seat, card, rejected, then_drawn, self._deck_size())
        self.positions[seat] = card
        self.face_up.add(card)
        return rejected

    def _hand_shown(self, seat):
        return set(self._picture[seat]["view"]["hand"])

    def _deck_size(self):
        return self._picture[-1]["view"]["deck"]

    def _compare(self):
        for seat, state in zip([*self.seats, None], self._picture, strict=True):
            who = "the spectator" if seat is None else f"seat {seat}"
            expect(f"for {who}, seat", state["seat"], seat)
            self._compare_table(who, state)
            hand, peeked = ((), ()) if seat is None else (self.hands[seat], self.peeked[seat])
            expect(f"for {who}, hand", sorted(state["view"]["hand"]), sorted(hand))
            expect(f"for {who}, peeked", sorted(state["view"]["peeked"]), sorted(peeked))
            kind, legal = self.prompts.get(seat, (None, None))
            expect(f"for {who}, the prompt's kind", state["prompt"] and state["prompt"]["kind"], kind)
            if kind:
                expect(f"for {who}, legal", canonical(state["prompt"]["legal"]), canonical(legal))
                expect(f"for {who}, with no timer, ms_left", state["prompt"]["ms_left"], None)

    def _compare_table(self, who, state):
        view = state["view"]
        expect(f"for {who}, turn", view["turn"], self.turn)
        # The fixed core names no other phase.
        expect(f"for {who}, whether the phase is move", view["phase"] == "move", self.moving)
        expect(f"for {who}, deck", view["deck"], next(iter(self.stock.layouts)).deck_size)
        for field, due in {
            "position": self.positions,
            "wounds": self.wounds,
            "cards": [len(hand) for hand in self.hands],
            "committed": [seat in self.committed for seat in self.seats],
        }.items():
            expect(f"for {who}, each player's {field}", [player[field] for player in view["players"]], due)
        expect(f"for {who}, the winners", state["result"] and state["result"]["winners"], self.winners)
