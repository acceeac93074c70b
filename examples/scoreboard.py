"""Prints the results of a server's public games, and who has won the most.

python examples/scoreboard.py mqtt://USER:PASSWORD@HOST[:PORT][/PREFIX]
"""

import asyncio
import json
import ssl
import sys
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import aiomqtt

wins: Counter[str] = Counter()
counted: set[tuple[str, int]] = set()


def show(topic: str, news: dict[str, Any]) -> None:
    if topic == "status":
        print("The server is online." if news["online"] else "The server is offline.")
    elif (game := (news["room"], news["seq"])) not in counted:  # a result may come twice
        counted.add(game)
        winners = [news["lineup"][seat] for seat in news["winners"]]
        wins.update(winners)
        print(f"{news['game']} in {news['room']}: {' and '.join(winners) or 'nobody'} won.")
        for name, count in wins.most_common(10):
            print(f"{count:4}  {name}")


async def follow(address: str) -> None:
    url = urlsplit(address)
    prefix, secure = url.path.strip("/") or "furtif", url.scheme == "mqtts"
    while True:
        try:
            async with aiomqtt.Client(
                url.hostname or "localhost",
                url.port or (8883 if secure else 1883),
                username=url.username and unquote(url.username),
                password=url.password and unquote(url.password),
                tls_context=ssl.create_default_context() if secure else None,
            ) as client:
                await client.subscribe([(f"{prefix}/results", 1), (f"{prefix}/status", 1)])
                async for message in client.messages:
                    if message.payload and (news := json.loads(message.payload))["v"] == 1:
                        show(message.topic.value.removeprefix(f"{prefix}/"), news)
                        sys.stdout.flush()
        except aiomqtt.MqttError as error:
            print(f"No broker ({error}); trying again.", file=sys.stderr)
            await asyncio.sleep(2)


if len(sys.argv) != 2:
    sys.exit(__doc__)
# Windows's default loop cannot watch aiomqtt's socket.
with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
    runner.run(follow(sys.argv[1]))
