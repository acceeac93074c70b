import asyncio
import sys

from furtif.client import Action, Prompt, RestView, connect


def choose(view: RestView, prompt: Prompt) -> Action:
    if prompt.kind == "move":  # charge: whoever has the most momentum leads the battle
        return max(zip(prompt.previews, prompt.legal, strict=True), key=lambda pair: pair[0].momentum)[1]
    return max(prompt.legal, key=lambda action: len(getattr(action, "cards", [])))


async def main() -> None:
    async with connect(sys.argv[1], "Charger", bot=True) as client:
        room = await client.create("rest", pace="instant")
        await room.add_bot("normal")
        await room.start()
        print("won" if room.seat in (await room.play(choose)).winners else "lost")


asyncio.run(main())
