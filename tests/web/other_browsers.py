"""Stock Firefox and WebKit at a phone's size, behind the few calls that playing a game needs.

Playwright needs its own builds of both, so they are driven through the W3C's protocols: WebDriver BiDi,
which Firefox speaks by itself, and classic WebDriver, which WebKitGTK's driver speaks.
"""

import asyncio
import base64
import http.client
import itertools
import json
import os
import shutil
from contextlib import asynccontextmanager, closing, suppress

import mss
import mss.tools
import psutil
from websockets.asyncio.client import connect

from tests.support.programs import Process, program
from tests.web.visitor import HOST

WIDTH, HEIGHT = 360, 640
PATIENCE = 90

_FIREFOX_PREFERENCES = {
    # No name resolves but ours, so whatever the rest of this list misses cannot get out.
    "network.dns.disabled": True,
    "network.dns.localDomains": HOST,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "dom.security.https_first": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.useOverlayScrollbars": 1,  # as on a phone, where they take no width
}
# Without the second, a release of Firefox ignores `services.settings.server`.
_FIREFOX_VARIABLES = {"MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}

# With GTK's usual buttons, the toolbar keeps the window 447 pixels wide.
_NARROW_TOOLBAR = "button { min-width: 0; padding: 0; }"


class _Browser:
    """One page. Both protocols describe the mouse and the keyboard in the same words."""

    async def click(self, x, y):
        move = {"type": "pointerMove", "x": x, "y": y, "duration": 0}
        press = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        await self._perform([{"type": "pointer", "id": "mouse", "actions": [move, *press]}])

    async def type(self, text):
        keys = [{"type": each, "value": letter} for letter in text for each in ("keyDown", "keyUp")]
        await self._perform([{"type": "key", "id": "keyboard", "actions": keys}])


class Firefox(_Browser):
    """Headless Firefox, over https://www.w3.org/TR/webdriver-bidi/."""

    host = HOST

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()

    @classmethod
    @asynccontextmanager
    async def launch(cls, home):
        firefox = shutil.which("firefox-esr") or program("firefox")
        lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _FIREFOX_PREFERENCES.items())
        (home / "user.js").write_text("\n".join(lines))
        flags = ["--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0"]
        async with _running(home, firefox, *flags, **_FIREFOX_VARIABLES) as process:
            address = (await process.says("WebDriver BiDi listening on")).split()[-1]
            async with connect(
                f"{address}/session", proxy=None, max_size=None, open_timeout=PATIENCE, ping_interval=None
            ) as socket:
                self = cls(socket)
                await self._start_session()
                yield self

    async def _start_session(self):
        await self._ask("session.new", capabilities={})
        self._tab = (await self._ask("browsingContext.create", type="tab"))["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        await self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    async def open(self, address):
        await self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    async def evaluate(self, function, *arguments):
        expression = f"(async () => JSON.stringify(await ({function})(...{json.dumps(arguments)}) ?? null))()"
        reply = await self._ask(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    async def screenshot(self):
        return base64.b64decode(
            (await self._ask("browsingContext.captureScreenshot", context=self._tab))["data"]
        )

    async def _perform(self, actions):
        await self._ask("input.performActions", context=self._tab, actions=actions)

    async def _ask(self, method, **params):
        await self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(await asyncio.wait_for(self._socket.recv(), PATIENCE))
        assert reply["type"] == "success", (method, reply)
        return reply["result"]


class WebKit(_Browser):
    """WebKitGTK on a virtual display, over https://www.w3.org/TR/webdriver2/."""

    host = "127.0.0.1"
    """It cannot be told what a name resolves to."""

    def __init__(self, driver, port, display):
        self._driver, self._port, self._display = driver, port, display
        self._session = "/session"

    @classmethod
    @asynccontextmanager
    async def launch(cls, home):
        webdriver, theme = program("WebKitWebDriver"), home / ".config" / "gtk-3.0"
        theme.mkdir(parents=True)
        (theme / "gtk.css").write_text(_NARROW_TOOLBAR)
        variables = {"GIO_USE_PROXY_RESOLVER": "dummy"}
        # Compositing is slow with no GPU. Only pictures need it, or their 3D transforms are drawn flat.
        if not os.environ.get("FURTIF_SHOTS"):
            variables["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
        command = [webdriver, "--host=127.0.0.1", "--port=0"]
        async with (
            _virtual_display() as display,
            _running(home, *command, DISPLAY=display, **variables) as driver,
        ):
            self = cls(driver, await _listening_port(driver), display)
            await self._start_session()
            yield self

    async def _start_session(self):
        wanted = {"timeouts": {"script": PATIENCE * 1000}}
        session = await self._post("", capabilities={"alwaysMatch": wanted})
        self._session += f"/{session['sessionId']}"
        self._toolbar = await self.evaluate("() => outerHeight - innerHeight")
        await self._post("/window/rect", width=WIDTH, height=HEIGHT + self._toolbar)

    async def open(self, address):
        await self._post("/url", url=address)

    async def evaluate(self, function, *arguments):
        return await self._post("/execute/sync", script=f"return ({function})(...arguments)", args=arguments)

    async def screenshot(self):
        """From the X display, since the driver's own call can hang."""
        with mss.MSS(display=self._display) as screen:
            picture = screen.grab({"left": 0, "top": self._toolbar, "width": WIDTH, "height": HEIGHT})
        return mss.tools.to_png(picture.rgb, picture.size)

    async def _perform(self, actions):
        await self._post("/actions", actions=actions)

    async def _post(self, path, **body):
        """In a thread, since the server that the page is waiting for runs on this event loop."""

        def post():
            with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)) as connection:
                connection.request("POST", self._session + path, json.dumps(body))
                response = connection.getresponse()
                return response.status, json.load(response)["value"]

        status, value = await asyncio.to_thread(post)
        assert status == 200, (value, self._driver.lines)
        return value


@asynccontextmanager
async def _running(home, *command, **variables):
    """A program that sees nothing of the user's files or desktop. Its descendants are killed with it."""
    isolated = {"HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
    async with await Process.start(*command, environment=isolated | variables) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                parent.suspend()  # or it would replace them
                for child in parent.children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()


@asynccontextmanager
async def _virtual_display():
    """Xvfb takes the first free number and prints it, after a complaint for each that was taken."""
    flags = ["-displayfd", 1, "-nolisten", "tcp", "-noreset", "-screen", 0, "1024x768x24"]
    xvfb = await Process.start(program("Xvfb"), *flags)
    try:
        for index in itertools.count():
            if (line := await xvfb.says("", since=index)).isdigit():
                break
        yield f":{line}"
    finally:
        await xvfb.stop()


async def _listening_port(process):
    """WebKit's driver does not say which port the system gave it."""
    async with asyncio.timeout(PATIENCE):
        while True:
            for each in await asyncio.to_thread(psutil.Process(process.pid).net_connections, "tcp4"):
                if each.status == psutil.CONN_LISTEN:
                    return each.laddr.port
