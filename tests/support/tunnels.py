"""Stand-ins for a tunnel, on loopback: a proxy that ends TLS, and a `cloudflared` that only prints what that does."""

import asyncio
import os
import ssl
import sys
import threading
from contextlib import suppress

from tests.hosting.services import self_signed
from tests.support.server import free_port

QUICK_HOST = "some-four-odd-words.trycloudflare.com"
ANNOUNCEMENT = f"""\
2026-01-01T00:00:00Z INF Terms of Use (https://www.cloudflare.com/website-terms/)
2026-01-01T00:00:00Z INF Requesting new quick Tunnel on trycloudflare.com...
2026-01-01T00:00:01Z INF |  Your quick Tunnel has been created! Visit it at:  |
2026-01-01T00:00:01Z INF |  https://{QUICK_HOST}                              |
"""


def cloudflared(folder, says=ANNOUNCEMENT, stays=True):
    """The environment in which it is found. It notes its process id and arguments in `folder/ran`."""
    script = f"""#!{sys.executable}
import os, sys, time
open({str(folder / "ran")!r}, "w").write(" ".join([str(os.getpid()), *sys.argv[1:]]))
print({says!r}, file=sys.stderr, flush=True)
time.sleep({120 * stays})
"""
    (folder / "cloudflared").write_text(script)
    (folder / "cloudflared").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


class Proxy:
    """It keeps the Host, and adds the headers that Cloudflare documents. Set `upstream` to the server's port."""

    def __init__(self, host, folder):
        self.port, self.upstream = free_port(), None
        self.url = f"https://{host}:{self.port}"
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(*self_signed(folder))

    def __enter__(self):
        self._is_ready, self._is_over = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()))
        self._thread.start()
        self._is_ready.wait()
        return self

    def __exit__(self, *exception):
        self._is_over.set()
        self._thread.join()

    async def _serve(self):
        listener = await asyncio.start_server(self._forward, "127.0.0.1", self.port, ssl=self._tls)
        self._is_ready.set()
        await asyncio.to_thread(self._is_over.wait)
        listener.close()

    async def _forward(self, reader, writer):
        """One request to a connection, so that nothing need be parsed."""
        with suppress(OSError, EOFError, asyncio.CancelledError):
            try:
                head, visitor = await reader.readuntil(b"\r\n\r\n"), writer.get_extra_info("peername")[0]
                added = f"X-Forwarded-For: {visitor}\r\nCF-Connecting-IP: {visitor}\r\nX-Forwarded-Proto: https\r\n\r\n"
                answers, asking = await asyncio.open_connection("127.0.0.1", self.upstream)
                asking.write(head.replace(b"Connection: keep-alive", b"Connection: close")[:-2] + added.encode())
                await asyncio.gather(_pipe(reader, asking), _pipe(answers, writer))
            finally:
                writer.close()


async def _pipe(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
    finally:
        writer.close()
