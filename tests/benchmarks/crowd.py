"""Many sockets, and a poster light enough not to count in what is measured."""

import asyncio
import re
import secrets
import time
from urllib.parse import urlencode

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

STAMP = re.compile(rb'<i data-revision="(\d+)"(?: data-since="(\d+)")?>')
TIMEOUT_SECONDS = 120
CSRF = "x" * 32


def cookies_of(visitor):
    return "; ".join(f"{each.name}={each.value}" for each in visitor.http.cookies.jar if each.name != "csrftoken")


class Crowd:
    """`gaps` counts the pushes that did not follow on from the one before, and the sockets that were closed."""

    def __init__(self, server, path):
        self._server, self._path = server, path
        self._readers, self._sockets = [], []
        self._wanted, self._heard, self._all_heard = None, [], asyncio.Event()
        self.gaps = 0

    async def add(self, cookies="", count=1, query=""):
        for first in range(0, count, 50):
            await asyncio.gather(*(self._add(cookies, query) for _ in range(first, min(count, first + 50))))

    async def ask_for_cards(self):
        """Every socket so far says, as a page with a seat does, that it wants the acting unit's card pushed."""
        for socket in self._sockets:
            await socket.send("follow")

    async def close(self):
        for reader in self._readers:
            reader.cancel()
        await asyncio.gather(*(socket.close() for socket in self._sockets))
        self._readers, self._sockets = [], []

    async def time(self, revision, action):
        """Milliseconds from starting an action until the last socket has the revision, and each one's bytes."""
        self._wanted, self._heard = revision, []
        self._all_heard.clear()
        start = time.perf_counter()
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await action
            await self._all_heard.wait()
        return (self._heard[-1][0] - start) * 1000, [size for _when, size in self._heard]

    async def _add(self, cookies, query):
        socket = await connect(
            f"ws://127.0.0.1:{self._server.port}{self._path}{query}",
            origin=self._server.url,
            additional_headers={"Cookie": cookies},
            proxy=None,
            max_size=None,
            ping_interval=None,
            open_timeout=TIMEOUT_SECONDS,
        )
        snapshot = await asyncio.wait_for(socket.recv(decode=False), TIMEOUT_SECONDS)
        self._sockets.append(socket)
        self._readers.append(asyncio.create_task(self._read(socket, int(STAMP.match(snapshot)[1]))))

    async def _read(self, socket, last):
        try:
            while True:
                push = await socket.recv(decode=False)
                if push.startswith(b"{"):  # Cards, which follow a push.
                    continue
                revision, since = map(int, STAMP.match(push).groups())
                self.gaps += bool(last) and since != last
                if revision == self._wanted and revision != since:
                    self._heard.append((time.perf_counter(), len(push)))
                    if len(self._heard) == len(self._sockets):
                        self._all_heard.set()
                last = revision
        except ConnectionClosed:
            self.gaps += 1


class Poster:
    """One kept connection."""

    def __init__(self, server, cookies=""):
        self._port, self._cookies, self._streams = server.port, f"csrftoken={CSRF}; {cookies}", None

    async def post(self, path, **fields):
        body = urlencode({"key": secrets.token_hex(8), **fields})
        form = f"X-CSRFToken: {CSRF}\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}"
        return await self._ask(f"POST {path}", f"{form}\r\n\r\n{body}")

    async def get(self, path, **query):
        return await self._ask(f"GET {path}?{urlencode(query)}", "Accept-Encoding: gzip\r\n\r\n")

    def close(self):
        self._streams[1].close()

    async def _ask(self, line, rest):
        if self._streams is None or self._streams[0].at_eof():
            self._streams = await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        writer.write(f"{line} HTTP/1.1\r\nHost: 127.0.0.1:{self._port}\r\nCookie: {self._cookies}\r\n{rest}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        assert head.split()[1] == b"200", (head, body)
        return body
