"""Frames a second in a browser while five fighters reveal their cards and leap, on a slowed CPU.

Run it as `python -m benchmarks.frames`. It needs Chromium on the PATH.
"""

import argparse
import asyncio
import shutil
import statistics

from playwright.async_api import Page, async_playwright

from benchmarks.soaking import conclude, own_server

TARGET = 50

# From the first card that is turned over, to the end of the leaps.
_COUNT_FRAMES = """async () => {
    while (!document.querySelector(".laid.move")) {
        await new Promise(requestAnimationFrame);
    }
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 1400; frames++) await new Promise(requestAnimationFrame);
    return (1000 * frames) / (performance.now() - start);
}"""


async def first_reveal(page: Page, address: str) -> float:
    await page.goto(address)
    await page.get_by_label("How many opponents").select_option(index=3)
    await page.get_by_role("button", name="Play a bot").click()
    await page.locator(".held-card[aria-disabled=false]").first.click()
    await page.locator(".status.good").nth(3).wait_for()
    counting = asyncio.create_task(page.evaluate(_COUNT_FRAMES))
    await page.locator(".confirm").click()
    return float(await counting)


async def measure(reveals: int, slowdown: float) -> list[str]:
    async with own_server() as server, async_playwright() as playwright:
        await server.start()
        flags = ["--no-proxy-server", "--disable-background-networking"]
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        rates = []
        for _ in range(reveals):
            page = await browser.new_page(
                viewport={"width": 390, "height": 720}, device_scale_factor=2, locale="en"
            )
            devtools = await page.context.new_cdp_session(page)
            await devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            rates.append(await first_reveal(page, server.address))
            await page.close()
    median = statistics.median(rates)
    print(f"{reveals} reveals, with the CPU {slowdown:g} times slower:")
    print(f"{median:.0f} frames a second, {min(rates):.0f} at worst")
    return [f"a reveal is under {TARGET} frames a second"] if median < TARGET else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reveals", type=int, default=9)
    parser.add_argument("--slowdown", type=float, default=4)
    arguments = parser.parse_args()
    conclude(asyncio.run(measure(arguments.reveals, arguments.slowdown)))


if __name__ == "__main__":
    main()
