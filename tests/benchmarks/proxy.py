"""A proxy between a browser and a server on loopback, which counts bytes and can add latency."""

import select
import socket
import socketserver
import threading
import time
from collections import deque
from contextlib import contextmanager


class Proxy(socketserver.ThreadingTCPServer):
    """`up` and `down` list the sizes of what has passed. Each direction takes half of the latency."""

    daemon_threads = True

    def __init__(self, server, latency_ms):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.url = server.port, f"http://127.0.0.1:{self.server_address[1]}"
        self.up, self.down, self._delay = [], [], latency_ms / 2000

    def finish_request(self, browser, address):
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            for end in (browser, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sources, under_way = [browser, server], deque()
            while sources or under_way:
                wait = max(0, under_way[0][0] - time.monotonic()) if under_way else None
                for source in select.select(sources, [], [], wait)[0]:
                    data = source.recv(65536)
                    (self.up if source is browser else self.down).append(len(data))
                    under_way.append((time.monotonic() + self._delay, server if source is browser else browser, data))
                    sources = sources if data else []
                while under_way and under_way[0][0] <= time.monotonic():
                    _due, target, data = under_way.popleft()
                    target.sendall(data)

    def handle_error(self, request, address):
        """A browser that is closed resets its connections."""


@contextmanager
def proxied(server, latency_ms=0):
    with Proxy(server, latency_ms) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()
