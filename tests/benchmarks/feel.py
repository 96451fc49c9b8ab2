"""What a player in the town waits for, in Chromium at 80 ms of latency, and what the page asks for after a push."""

import statistics
from collections import defaultdict
from contextlib import ExitStack
from itertools import pairwise

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.figures import compared
from tests.benchmarks.inputs import script, town_file
from tests.benchmarks.proxy import proxied
from tests.benchmarks.rigs import running
from tests.benchmarks.versions import both
from tests.browser.seats import Room, launch

LATENCY_MS = 80
FRAME_MS = 1000 / 60
TURNS = 7
# Long enough for a round trip, and for the camera and the tokens to come to rest.
SETTLING_MS = 400

# `window.waited` is the time from the cause to the start of the first frame that shows its effect.
WATCH = """([what, unit]) => {
    const find = (selector) => document.querySelector(selector);
    const input = (type) => (start) => addEventListener(type, start, { capture: true, once: true });
    const push = (start) => new MutationObserver(start).observe(document.body, { attributeFilter: ["data-revision"] });
    const [cause, effect] = {
        route: [input("pointermove"), () => !find("#tip").hidden && find("#drawing .route")?.getAttribute("points")],
        token: [input("pointerup"), () => find(`[data-unit="${unit}"]`).getAnimations().length],
        reach: [push, () => find("#reach-0")?.getAttribute("d")],
    }[what];
    const before = effect();
    let start;
    cause(() => { start ??= performance.now(); });
    window.waited = new Promise((done, fail) => {
        setTimeout(() => fail(new Error(`No ${what} was shown.`)), 20000);
        const look = () => {
            if (start && effect() && effect() !== before) done(performance.now() - start);
            else requestAnimationFrame(look);
        };
        requestAnimationFrame(look);
    });
}"""
# Brings a cell to the middle of the map. The two versions keep the camera in different folders.
CENTRE_ON = """async ([col, row]) => {
    const address = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/camera.js")).name;
    const { panBy, toScreen } = await import(address);
    const [box, spot] = [document.querySelector("#map").getBoundingClientRect(), toScreen([col + 0.5, row + 0.5])];
    const middle = [box.x + box.width / 2, box.y + box.height / 2];
    panBy(middle[0] - spot.x, middle[1] - spot.y);
    return middle;
}"""


class Player:
    """A page of the side whose units act first. The GM ends its turns."""

    def __init__(self, host, room, side):
        self._gm, self._path = host.gm, host.upload(town_file())
        self._page = room.player(host.links(self._path)["sides"][side]).page
        self._revision, self._requests, self.samples = 1, [], defaultdict(list)
        self._page.on("request", lambda request: self._requests.append(request.url))

    def play(self, turn, following):
        self._move(turn)
        self._time("reach", following, lambda: self._send("end-turn", unit=turn.unit))
        self._catch_up()

    def _move(self, turn):
        middle = self._page.evaluate(CENTRE_ON, [turn.col, turn.row])
        self._page.wait_for_timeout(SETTLING_MS)
        self._time("route", turn, lambda: self._page.mouse.move(*middle))
        self._page.mouse.down()
        self._time("token", turn, self._page.mouse.up)
        self._page.mouse.move(0, 0)
        self._catch_up()

    def watch(self, turn):
        """The GM puts an enemy elsewhere, while the page has its acting unit picked."""
        self._requests.clear()
        self._send("place", unit=turn.unit, col=turn.col, row=turn.row)
        self._catch_up()
        self.samples["requests"].append(len(self._requests))

    def _time(self, what, turn, cause):
        self._page.evaluate(WATCH, [what, turn.unit])
        cause()
        self.samples[what].append(self._page.evaluate("window.waited") / FRAME_MS)

    def _send(self, verb, **fields):
        fields |= {"command": verb, "revision": self._revision, "key": self._revision}
        self._gm.post(f"{self._path}commands/", **fields).raise_for_status()

    def _catch_up(self):
        self._revision += 1
        expect(self._page.locator("body")).to_have_attribute("data-revision", str(self._revision), timeout=30_000)
        self._page.wait_for_timeout(SETTLING_MS)


def waits():
    with sync_playwright() as playwright, launch(playwright) as browser, ExitStack() as stack:
        players, side = [], (turns := script())[0].side
        for version in both():
            host = stack.enter_context(running(version))
            room = stack.enter_context(Room(browser, stack.enter_context(proxied(host, LATENCY_MS))))
            players.append(Player(host, room, side))
        for turn, following in pairwise(turns[: TURNS + 1]):
            for player in players:
                player.play(turn, following)
        for turn in [each for each in turns if each.side != side][:TURNS]:
            for player in players:
                player.watch(turn)
    names = {"route": "Hover to route and cost", "token": "Click to the token moving", "reach": "New turn to its reach"}
    for what, name in names.items():
        yield compared(name, "frames", players, what, at_most=2, is_absolute=True)
    yield compared("Requests for a push", "", players, "requests", statistics.mean, at_most=0, is_absolute=True)
