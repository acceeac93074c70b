"""Follows one room's prompt ids and `seq`, which must never recur, from game to game."""


class Ledger:
    def __init__(self):
        self.prompt_ids = set()
        self.seqs = set()
        self._open = {}

    def acted(self, seat, seq):
        assert seq not in self.seqs, f"seq {seq} recurs"
        self.seqs.add(seq)
        del self._open[seat]

    def dealt(self, picture):
        seqs = {state["seq"] for state in picture}
        assert not seqs & self.seqs, f"seq {seqs} recurs"
        self.saw(picture)

    def saw(self, picture):
        for state in picture:
            self.seqs.add(state["seq"])
            seat, prompt = state["seat"], state["prompt"]
            now = prompt and (prompt["id"], prompt["kind"], prompt["legal"])
            if seat in self._open:
                assert now == self._open[seat], f"seat {seat}'s prompt {self._open[seat]} changed to {now}"
            elif prompt:
                assert prompt["id"] not in self.prompt_ids, f"prompt id {prompt['id']} recurs"
                self.prompt_ids.add(prompt["id"])
                self._open[seat] = now
