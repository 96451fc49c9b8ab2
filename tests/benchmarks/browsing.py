"""In Chromium: the bytes of a first visit, and the frame times of panning and zooming."""

import math
import select
import socket
import socketserver
import statistics
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.benchmarks.rigs import imported, running
from tests.benchmarks.town import SIDES, town
from tests.browser.seats import Room, launch

# The camera is moved once in every frame, as a pointer or a wheel moves it.
FRAME_TIMES = """async (kind) => {
    const { panBy, zoomBy, fit } = await import(new URL("js/map/camera.js", document.querySelector("[rel=icon]").href));
    fit();
    zoomBy(kind === "pan" ? 3 : 1);
    await new Promise((done) => setTimeout(done, 1500));
    const times = [];
    for (let frame = 0; frame <= 240; frame++) {
        if (kind === "pan") panBy(8 * Math.cos(frame / 19), 8 * Math.sin(frame / 19));
        else zoomBy(frame % 120 < 60 ? 1.03 : 1 / 1.03);
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


class Meter(socketserver.ThreadingTCPServer):
    """Passes connections on to a server, and counts the bytes both ways."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.url = server.port, f"http://127.0.0.1:{self.server_address[1]}"
        self.up, self.down = [], []

    def finish_request(self, browser, address):
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            while data := (source := select.select([browser, server], [], [])[0][0]).recv(65536):
                (self.up if source is browser else self.down).append(len(data))
                (server if source is browser else browser).sendall(data)

    def handle_error(self, request, address):
        """A browser that is closed resets its connections."""


@contextmanager
def metered(server):
    with Meter(server) as meter:
        threading.Thread(target=meter.serve_forever, daemon=True).start()
        yield meter
        meter.shutdown()


def first_visits():
    """From the link to the live table with an empty cache, headers and socket included."""
    with running() as server, sync_playwright() as playwright, launch(playwright) as browser:
        links = server.demo("street")
        for name, enter in {
            "spectator": lambda room: room.spectator(links["spectator"]),
            "player": lambda room: room.player(next(iter(links["sides"].values()))),
            "GM": lambda room: room.gm(links),
        }.items():
            with metered(server) as meter, Room(browser, meter) as room:
                enter(room).page.wait_for_load_state("networkidle")
                down, up = sum(meter.down) / 1000, sum(meter.up) / 1000
            print(f"First visit to street, {name}: {down + up:.0f} KB, of which {down:.0f} down and {up:.0f} up")


def frame_times():
    with running() as server, sync_playwright() as playwright, launch(playwright) as browser:
        links = imported(server, town())
        for name, enter in {
            "GM": lambda room: room.gm(links),
            "player, with fog": lambda room: room.player(links["sides"][SIDES[0]]),
        }.items():
            with Room(browser, server) as room:
                page = enter(room).page
                for kind in ("pan", "zoom"):
                    times = sorted(page.evaluate(FRAME_TIMES, kind))
                    median, p95 = statistics.median(times), times[math.ceil(len(times) * 0.95) - 1]
                    print(f"Frames, {name}, {kind}: median {median:.1f} ms, p95 {p95:.1f} ms, worst {times[-1]:.0f} ms")
