"""Games that no server hosts, and that a worker imports from here."""


class FailingGame:
    def think(self, *_):
        raise KeyError("KS")


class EndlessGame:
    def think(self, *_):
        return 9**9**9  # in C code, which not even a signal handler interrupts


class FirstActionGame:
    def think(self, level, observation, *_):
        return observation.prompt["legal"][0]
