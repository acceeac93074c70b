"""Run by check-install inside a fresh environment: uses the installed command, SDK and terminal."""

import asyncio
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from furtif.cli.playing import practising
from furtif.terminal.words import Words
from furtif.web import site


async def make_a_move(data: Path) -> None:
    async with practising("Zoé", Words("fr"), data) as app, app.run_test() as pilot:
        (room,) = app.visit.client.rooms.values()
        prompt = room.state.prompt
        await pilot.pause()
        await pilot.press("right", "enter")
        async with asyncio.timeout(30):
            await room.until(lambda: room.state.prompt != prompt)


def main(bot: str) -> None:
    assert Path(str(files("furtif.client"))).is_relative_to(sys.prefix)
    assert (files("furtif.client") / "py.typed").is_file()
    assert (files("furtif.server") / "store" / "postgres" / "1.sql").is_file()
    assert {"index.html", "games/rest/board.js", "fr.json", "art/preview.png"} <= site().keys()
    furtif = Path(sys.executable).with_name("furtif")
    subprocess.run([furtif, "schema"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as data:
        command = [str(furtif), "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().split()[-1]
                subprocess.run(
                    [sys.executable, bot, address], check=True, timeout=60, stdout=subprocess.DEVNULL
                )
            finally:
                server.terminate()
        asyncio.run(make_a_move(Path(data)))


if __name__ == "__main__":
    main(sys.argv[1])
