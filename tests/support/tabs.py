"""Browser tabs without a browser: a page, its socket to the ASGI application, and the pushes applied to it.

The event loop runs only inside `Tabs.settle`, so what arrives, and in what order, is the same on every run.
"""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

from channels.testing import WebsocketCommunicator
from lxml import html

from skirmish.asgi import application
from skirmish.web.live import hub

TIMEOUT_SECONDS = 30


class Tab:
    """`document` is the page as pushes have left it. `pushes` holds them as they came.

    Once it has `follows`, a list of addresses, it is sent `fragments` too, and `held` has the latest of each.
    """

    def __init__(self, guest, **query):
        self.guest, self.query = guest, query
        self.document = html.fromstring(self.get().text)
        self.address = self.document.get_element_by_id("socket").get("hx-ws:connect")
        self.pushes, self.socket, self.close_code = [], None, None
        self.follows, self.fragments, self.held = None, [], {}

    def get(self, path="", **query):
        return self.guest.get(path, **self.query, **query)

    async def connect(self):
        cookies = "; ".join(f"{name}={each.coded_value}" for name, each in self.guest.client.cookies.items())
        headers = [(b"host", b"testserver"), (b"origin", b"http://testserver"), (b"cookie", cookies.encode())]
        self.socket = WebsocketCommunicator(application, self.address, headers)
        is_accepted, _detail = await self.socket.connect(TIMEOUT_SECONDS)
        assert is_accepted
        await self._receive()

    async def receive_until_pinged(self):
        while self.close_code is None and "#pings" not in await self._receive():
            pass

    async def receive_fragments(self):
        """Nothing on the wire says that the last has been sent, so this waits for their task to go back to sleep."""
        await self.socket.send_to(" ".join(["follow", *self.follows]))
        await self.socket.receive_nothing(0.002, 0.001)
        wake = hub._hubs[self.address.split("/")[2]].followers._wake
        while wake.is_set() or not wake._waiters:
            await asyncio.sleep(0.001)
        while not await self.socket.receive_nothing(0):
            await self._receive()

    async def _receive(self):
        message = await self.socket.receive_output(TIMEOUT_SECONDS)
        if message["type"] == "websocket.close":
            self.close_code = message["code"]
            return ""
        if message["text"].startswith("{"):
            self.fragments.append(sent := json.loads(message["text"]))
            self.held = {key: text for key, text in (self.held | {sent["fragment"]: sent["html"]}).items() if text}
            return ""
        self.pushes.append(message["text"])
        self.apply(message["text"])
        return message["text"]

    def apply(self, push):
        """As htmx does, it passes over a swap whose target the page lacks."""
        for style, target_id, content in swaps_in(push):
            if (target := self.document.find(f".//*[@id='{target_id}']")) is not None:
                _swap(style, target, content)


class Tabs(list):
    """The open tabs of one battle."""

    def __init__(self, gm):
        self._gm, self._runner, self._thread = gm, asyncio.Runner(), ThreadPoolExecutor(1)
        self._runner.get_loop().set_default_executor(self._thread)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._runner.close()

    def open(self, guest, **query):
        """Loads the page. Its socket connects at the next `settle`."""
        self.append(tab := Tab(guest, **query))
        return tab

    def close(self, tab):
        self.remove(tab)
        self._run(tab.socket.disconnect(timeout=TIMEOUT_SECONDS))

    def settle(self):
        """Delivers all that is on its way. Pushes keep their order, so that is whatever comes before a new ping."""
        for tab in self:
            if tab.socket is None:
                self._run(tab.connect())
        assert self._gm.post("ping/", point="0,0").status_code == 200
        for tab in self:
            self._run(tab.receive_until_pinged())
        for tab in self:
            if tab.follows is not None and tab.close_code is None:
                self._run(tab.receive_fragments())

    def _run(self, coroutine):
        self._runner.run(coroutine)
        # SQLite in memory refuses a write while another thread reads, so the hub's thread must be idle.
        self._thread.submit(int).result()


def swaps_in(push):
    """The style, the target's id and the new elements of each."""
    for wrapper in html.fragments_fromstring(push):
        if how := wrapper.get("hx-swap-oob"):
            style, target_id = re.fullmatch(r"(\w+)[^#]*#(\S+).*", how).groups()
            yield style, target_id, list(wrapper)


def _swap(style, target, content):
    parent = target.getparent()
    at = parent.index(target)
    holder, place = {
        "innerMorph": (target, slice(None)),
        "afterbegin": (target, slice(0, 0)),
        "beforeend": (target, slice(len(target), None)),
        "afterend": (parent, slice(at + 1, at + 1)),
        "outerMorph": (parent, slice(at, at + 1)),
        "delete": (parent, slice(at, at + 1)),
    }[style]
    holder[place] = content


def without_nonces(text):
    """Leaves out the values that are new in every response."""
    return re.sub(r'(name="(?:csrfmiddlewaretoken|once)" value="|X-CSRFToken\W+)[\w-]+', r"\1", text)
