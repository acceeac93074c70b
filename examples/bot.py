import asyncio
import sys

from furtif.client import Action, Prompt, RestView, connect


def choose(view: RestView, prompt: Prompt) -> Action:
    scores = [p.momentum for p in prompt.previews] or [len(getattr(a, "cards", [])) for a in prompt.legal]
    return prompt.legal[scores.index(max(scores))]  # move with the most momentum, fight with the most cards


async def main() -> None:
    async with connect(sys.argv[1], "Charger", bot=True) as client:
        room = await client.create("rest", pace="instant")
        await room.add_bot("normal")
        await room.start()
        print("won" if room.seat in (await room.play(choose)).winners else "lost")


if __name__ == "__main__":  # `furtif arena` and `furtif bot run` import this file, and call `choose`
    asyncio.run(main())
