"""A real `skirmish serve` on loopback, and a scripted visitor for it."""

import atexit
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.forks import run_forked

ROOT = Path(__file__).resolve().parents[2]
SKIRMISH = (sys.executable, "-m", "skirmish")
# A test's server must never reach a database that the shell happens to name.
NOT_INHERITED = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
STAMP = re.compile(r'<i data-revision="(\d+)"(?: data-since="(\d+)")?>')


def run_skirmish(data, *words, command=SKIRMISH, env=None, **options):
    words, variables = [*map(str, words)], environment(data, env)
    needs_own_python = command != SKIRMISH or any(name.startswith("PYTHON") for name in env or ())
    if needs_own_python or sys.platform != "linux":
        return subprocess.run([*command, *words], env=variables, capture_output=True, text=True, timeout=120, **options)
    return run_forked(words, variables, timeout=120, **options)


@cache
def used_data_folder():
    """One with an empty, migrated database and collected static files, to be copied. It has no secret key."""
    folder = Path(tempfile.mkdtemp(prefix="skirmish-used-"))
    atexit.register(shutil.rmtree, folder)
    script = "from skirmish.cli.startup import start_django; start_django(); import skirmish.asgi"
    run_skirmish(folder, command=(sys.executable, "-c", script)).check_returncode()
    (folder / "secret-key").unlink()
    return folder


def one_line(result):
    """What a run that failed has said."""
    assert (result.returncode != 0, result.stdout) == (True, "")
    (line,) = result.stderr.splitlines()
    return line


def environment(data, extra=None):
    inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    return inherited | {"SKIRMISH_DATA": str(data), **(extra or {})}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def limited(**limits):
    """The `skirmish` command under the system's limits, such as NOFILE=(soft, hard)."""
    if sys.platform == "win32":
        pytest.skip("Windows has no such limits")
    setting = "".join(f"r.setrlimit(r.RLIMIT_{name}, {pair}); " for name, pair in limits.items())
    return (sys.executable, "-c", f"import resource as r; {setting}import skirmish.__main__")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return outcome


def follow(live, revision, *, to):
    """What a socket is pushed, which must have no gap."""
    heard = ""
    while revision < to:
        heard += (push := live.recv(60))
        now, since = map(int, STAMP.match(push).groups())
        assert since == revision
        revision = now
    return heard


class Server:
    """Several with one data folder and one environment are the workers of one host.

    To save time, a new SQLite host starts with its database migrated, unless it is to show a `first_run`.
    """

    def __init__(self, data, command=SKIRMISH, env=None, first_run=False, options=()):
        self.data, self.command, self.env, self.options = data, command, env, options
        if not (first_run or (data / "skirmish.db").exists() or "postgres" in (env or {}).get("DATABASE_URL", "")):
            shutil.copytree(used_data_folder(), data, dirs_exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        self.launch()
        self.wait_until_ready()

    def launch(self):
        self.data.mkdir(exist_ok=True)
        with (self.data / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), "--no-browser", *self.options],
                env=environment(self.data, self.env),
                cwd=self.data,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def wait_until_ready(self):
        self.banner = ""
        while "Ctrl+C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, self.log
            self.banner += line

    def kill(self):
        """As `kill -9`."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    @property
    def log(self):
        return (self.data / "server.log").read_text()

    @property
    def sign_in_path(self):
        return re.search(r"/sign-in/\S+", self.banner)[0]

    def run(self, *words):
        result = run_skirmish(self.data, *words, command=self.command, env=self.env, cwd=self.data)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def demo(self, name="tavern"):
        return json.loads(self.run("demo", name, "--json"))


@contextmanager
def workers(data, env, count=2):
    """Started at the same moment, as at a boot."""
    servers = [Server(data, env=env) for _ in range(count)]
    with ExitStack() as stack:
        for server in servers:
            server.launch()
            stack.callback(server.kill)
        for server in servers:
            server.wait_until_ready()
        yield servers


class SharedServer(Server):
    """It is asked for a battle by nearly every test, so it keeps a process to make them."""

    def __enter__(self):
        super().__enter__()
        command, pipe = (sys.executable, "-m", "tests.support.demos"), subprocess.PIPE
        self._demos = subprocess.Popen(
            command, env=environment(self.data), stdin=pipe, stdout=pipe, text=True, cwd=ROOT
        )
        return self

    def __exit__(self, *exception):
        self._demos.communicate()
        super().__exit__(*exception)

    def demo(self, name="tavern"):
        print(name, file=self._demos.stdin, flush=True)
        return json.loads(self._demos.stdout.readline())


class Visitor:
    """Uses only the public routes, as an outside script would."""

    def __init__(self, server, links, tls=None):
        self.server, self.links, self.tls = server, links, tls
        self.table = f"/battles/{links['battle']}/"
        self.http = httpx.Client(
            base_url=server.url, follow_redirects=True, trust_env=False, timeout=30, verify=tls or False
        )

    def as_gm(self):
        return self._enter(self.links["sign_in"])

    def as_player(self, side, name="Player"):
        return self._enter(self.links["sides"][side], name=name)

    def as_spectator(self):
        self.http.get(self.links["spectator"]).raise_for_status()
        return self

    def through(self, worker):
        """The same visitor, sent to another worker."""
        twin = Visitor(worker, self.links)
        twin.http.cookies = self.http.cookies
        return twin

    def _enter(self, path, **fields):
        self.http.get(path).raise_for_status()
        self.post(path, **fields).raise_for_status()
        return self

    def post(self, path, **fields):
        return self.http.post(path, data=fields, headers=self._as_a_page())

    def upload(self, path, file, **fields):
        return self.http.post(path, data=fields, files={"file": file}, headers=self._as_a_page())

    def _as_a_page(self):
        return {"X-CSRFToken": self.http.cookies["csrftoken"], "Origin": self.server.url}

    def state(self):
        return self.http.get(f"{self.table}state.json").raise_for_status().json()

    def unit(self, name):
        return next(unit for unit in self.state()["units"] if unit["name"] == name)

    def send(self, command, **fields):
        fields.setdefault("key", secrets.token_hex(8))
        if "revision" not in fields:
            fields["revision"] = self.state()["revision"]
        return self.post(f"{self.table}commands/", command=command, **fields)

    def do(self, command, **fields):
        reply = self.send(command, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def socket(self, origin=None, **options):
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies.jar)
        address = f"ws{self.server.url.removeprefix('http')}{self.table}live/"
        origin = self.server.url if origin is None else origin or None
        return connect(
            address,
            origin=origin,
            additional_headers={"Cookie": cookies},
            proxy=None,
            max_size=None,
            ssl=self.tls,
            **options,
        )
