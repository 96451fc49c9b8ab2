"""People at the table, each in a browser context of their own."""

import os
import secrets
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.modules import page_module
from tests.support.server import Visitor

LAPTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
# Chromium resolves this name to loopback. Unlike localhost it is no secure context, just as a LAN address is not.
LAN_HOST = "table.test"
# The first starts a page in a fraction of the time.
CHROMIUM_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "msedge",
)
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"


def find_chromium():
    candidates = (os.environ.get("SKIRMISH_CHROMIUM"), *map(shutil.which, CHROMIUM_NAMES), MAC_CHROME)
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright):
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    flags.append(f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1")
    return playwright.chromium.launch(executable_path=find_chromium(), args=flags)


@contextmanager
def at_most(seat, clicks):
    """Counts the clicks in a block, through any change of page."""
    counted, name = [], f"count_{secrets.token_hex(4)}"
    seat.page.expose_function(name, lambda: counted.append(1))
    listen = f"addEventListener('pointerdown', () => {name}(), true)"
    seat.page.add_init_script(listen)
    seat.page.evaluate(listen)
    yield
    assert 0 < len(counted) <= clicks


class Room:
    """On leaving, it fails the test if any page threw an error or broke the content security policy."""

    def __init__(self, browser, server):
        self.browser, self.server, self.url = browser, server, server.url
        self.contexts, self.faults = [], []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for context in self.contexts:
            context.close()
        assert not self.faults, self.faults

    def open(self, path, device=LAPTOP, cookies=()):
        self.contexts.append(context := self.browser.new_context(**device))
        context.add_cookies([{"name": each.name, "value": each.value, "url": self.url} for each in cookies])
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda message: "Security Policy" in message.text and self.faults.append(message.text))
        page.goto(path if path.startswith("http") else self.url + path)
        return Seat(page)

    def signed_in(self, path, device=LAPTOP):
        seat = self.open(path, device)
        seat.click("Sign in")
        expect(seat.page.get_by_role("heading", name="Your battles")).to_be_visible()
        return seat

    def gm(self, links, device=LAPTOP):
        """Signed in by a script, which saves loading two pages."""
        gm = Visitor(self.server, links).as_gm()
        return self.open(gm.table, device, gm.http.cookies.jar).live()

    def player(self, path, name="Player", device=LAPTOP):
        seat = self.open(path, device)
        seat.page.get_by_label("Your name").fill(name)
        seat.click("Take a seat")
        return seat.live()

    def spectator(self, path, device=LAPTOP):
        return self.open(path, device).live()


class Seat:
    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def live(self):
        expect(self["body"]).to_have_attribute("data-link", "live")
        return self

    def click(self, name):
        self._follow("button", name)

    def tab(self, name):
        self._follow("link", name)

    def _follow(self, role, name):
        """A new page shows its buttons before its scripts listen to them."""
        self.page.get_by_role(role, name=name, exact=True).click()
        self.page.wait_for_load_state()

    def speaks(self, language):
        self["#menu > summary"].click()
        self[f"[name=language][value={language}]"].click()
        expect(self["html"]).to_have_attribute("lang", language)

    def state(self):
        return self.page.evaluate(
            "() => fetch(`${document.body.dataset.url}state.json?as=${document.body.dataset.as}`).then(r => r.json())"
        )

    def caught_up(self):
        """Waits until the page shows the server's latest revision, and its tokens have come to rest."""
        expect(self["body"]).to_have_attribute("data-revision", str(self.state()["revision"]))
        self.page.wait_for_function("() => document.getAnimations().length === 0")
        return self

    def unit(self, name):
        return next(unit for unit in self.state()["units"] if unit["name"] == name)

    def token(self, name):
        return self["[data-unit]"].filter(has=self.page.locator(f"> title:text-is('{name}')"))

    def point(self, x, y):
        """From metres on the map to the screen."""
        script = f"(point) => {page_module('map/camera.js')}.then((camera) => camera.toScreen(point))"
        spot = self.page.evaluate(script, [x, y])
        return spot["x"], spot["y"]

    def cell(self, col, row):
        script = f"(cell) => {page_module('map/grid.js')}.then((grid) => grid.centre(cell))"
        return self.point(*self.page.evaluate(script, {"col": col, "row": row}))

    def pick(self, name):
        unit = self.caught_up().unit(name)
        self.page.mouse.click(*self.cell(unit["col"], unit["row"]))
        # An enemy of the picked unit shows what can be done to it first.
        if self[f".target[open][data-target='{unit['id']}']"].count():
            self.click("Its card")
        expect(self["#card h2"]).to_contain_text(name)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def does(self, action):
        """Runs an action that gives a command, and waits for the server to accept it and the page to show it."""
        with self.page.expect_response(lambda reply: "/commands/" in reply.url) as answer:
            action()
        assert answer.value.ok, answer.value.text()
        self.caught_up()

    def presses(self, name):
        self.does(lambda: self.click(name))

    def moves_to(self, col, row):
        self.does(lambda: self.page.mouse.click(*self.cell(col, row)))

    def board(self):
        """What pushes keep up to date, without the marks of this browser's own selection."""
        return self.page.evaluate(
            """() => ["heading", "call", "queue", "log", "camera"].map((id) => {
                const copy = document.getElementById(id).cloneNode(true);
                copy.querySelectorAll(".reach, :is(#drawing, #sketch, #cursor) > *").forEach((each) => each.remove());
                copy.querySelectorAll("#effects, #recalled").forEach((each) => each.remove());
                return [...copy.querySelectorAll("*")].map((each) => [
                    each.namespaceURI, each.tagName, each.children.length ? "" : each.textContent.trim(),
                    ...[...each.attributes].filter(({ name }) => !/^data-(picked|aimed|named|away|htmx)/.test(name))
                        .map(({ name, value }) => `${name}=${value.split(" ").filter(Boolean).join(" ")}`).sort(),
                ].join(" "));
            })"""
        )
