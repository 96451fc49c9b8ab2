"""Debian's own Firefox and WebKit, which Playwright cannot drive. Each is given just enough WebDriver to play."""

import itertools
import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx
from websockets.sync.client import connect

from tests.hosting.services import find_program
from tests.support.server import free_port, is_listening, wait_until

WIDTH, HEIGHT = 1280, 900
# Firefox would otherwise call its maker.
OFFLINE_PREFERENCES = {"network.proxy.type": 0, "network.dns.forceResolve": "127.0.0.1"}


class Browser:
    """A subclass gives `open`, `evaluate` and `perform`."""

    def wait_for(self, expression):
        return wait_until(lambda: self.evaluate(expression))

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform({"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps})

    def click(self, selector):
        box = self.wait_for(f"document.querySelector({selector!r})?.getBoundingClientRect().toJSON()")
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def type(self, text):
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keyboard", "actions": steps})


class Firefox(Browser):
    """It speaks WebDriver BiDi itself. The older protocol would need geckodriver, which Debian lacks."""

    def __init__(self, socket):
        self.socket, self.numbers = socket, itertools.count()
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **parameters):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": parameters}))
        answer = json.loads(self.socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        outcome = self.ask("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def perform(self, actions):
        self.ask("input.performActions", context=self.context, actions=[actions])


class WebKit(Browser):
    """The engine of Safari and of every browser on an iPhone, in WebKitGTK's MiniBrowser."""

    def __init__(self, http):
        self.http = http
        self.http.base_url = self.http.base_url.join(f"session/{self.ask('session', capabilities={})['sessionId']}")
        self.ask("window/rect", width=WIDTH, height=HEIGHT)

    def ask(self, path, **parameters):
        reply = self.http.post(path, json=parameters)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def open(self, url):
        self.ask("url", url=url)

    def evaluate(self, expression):
        return self.ask("execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self.ask("actions", actions=[actions])


@contextmanager
def firefox(home):
    port = free_port()
    preferences = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in OFFLINE_PREFERENCES.items()
    )
    (home / "user.js").write_text("\n".join(preferences))
    command = [find_program("firefox-esr"), "--headless", "--profile", home, f"--remote-debugging-port={port}"]
    with running(command, home, port), connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60) as socket:
        yield Firefox(socket)


@contextmanager
def webkit(home):
    port = free_port()
    screen = [find_program("xvfb-run"), "--auto-servernum", f"--server-args=-screen 0 {WIDTH}x{HEIGHT}x24"]
    with (
        running([*screen, find_program("WebKitWebDriver"), f"--port={port}"], home, port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        yield WebKit(http)


@contextmanager
def running(command, home, port):
    """In a process group of its own, so that what it starts ends with it."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
