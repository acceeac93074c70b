"""Games that no server hosts, and that a worker imports from here."""


class FailingGame:
    def think(self, *_):
        raise KeyError("KS")
