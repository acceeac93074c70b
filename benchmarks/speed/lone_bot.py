"""How fast one program plays at instant pace, on a server that has nothing else to do."""

from random import Random
from time import perf_counter

from furtif.bench.servers import Target
from furtif.client import Action, Prompt, connect


async def actions_a_second(target: Target, seconds: float) -> float:
    """Its own, through the SDK, in duels against `easy`. The first game is not timed."""
    rng, actions = Random(1), 0

    def choose(_: object, prompt: Prompt) -> Action:
        nonlocal actions
        actions += 1
        return rng.choice(prompt.legal)

    async with connect(target.address.page, "Lone bot", bot=True) as client:
        room = await client.create(pace="instant")
        await room.add_bot("easy")
        await room.start()
        await room.play(choose)
        began, actions = perf_counter(), 0
        while perf_counter() < began + seconds:
            await room.start()
            await room.play(choose)
        return actions / (perf_counter() - began)
