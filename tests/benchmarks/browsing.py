"""In Chromium: the bytes of a first visit, and the frame times of panning and zooming."""

import statistics

from playwright.sync_api import sync_playwright

from tests.benchmarks.figures import Figure, p95
from tests.benchmarks.inputs import town_file
from tests.benchmarks.night import town_at_night
from tests.benchmarks.proxy import proxied
from tests.benchmarks.rigs import running
from tests.benchmarks.town import SIDES, as_file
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


def first_visits():
    """From the link to the live table with an empty cache: headers, socket and both directions."""
    with running() as host, sync_playwright() as playwright, launch(playwright) as browser:
        links = host.demo("street")
        for name, enter in {
            "spectator": lambda room: room.spectator(links["spectator"]),
            "player": lambda room: room.player(next(iter(links["sides"].values()))),
            "GM": lambda room: _signed_in_at_the_table(room, links),
        }.items():
            with proxied(host) as proxy, Room(browser, proxy) as room:
                enter(room).page.wait_for_load_state("networkidle")
                yield Figure(f"First visit to street, {name}", "KB", sum(proxy.down + proxy.up) / 1000)


def _signed_in_at_the_table(room, links):
    seat = room.signed_in(links["sign_in"])
    seat.page.goto(f"{room.url}/battles/{links['battle']}/")
    return seat.live()


def frame_times():
    with running() as host, sync_playwright() as playwright, launch(playwright) as browser, Room(browser, host) as room:
        (night_file := host.data / "night.skirmish").write_bytes(as_file(town_at_night()))
        for when, file in (("by day", town_file()), ("at night", night_file)):
            page = room.player(host.links(host.upload(file))["sides"][SIDES[0]]).page
            for kind in ("pan", "zoom"):
                times = page.evaluate(FRAME_TIMES, kind)
                for name, summary in {"median": statistics.median, "p95": p95, "worst": max}.items():
                    yield Figure(f"A frame of a player's {kind} {when}, {name}", "ms", summary(times))
            page.close()
