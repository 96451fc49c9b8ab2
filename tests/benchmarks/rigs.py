"""A version's server, with its GM signed in, and battles on it with people watching."""

import asyncio
import json
import re
import resource
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import psutil

from tests.benchmarks.crowd import Crowd, Poster, cookies_of
from tests.benchmarks.town import SIDES, as_file
from tests.benchmarks.versions import CURRENT, both
from tests.support.server import Server, Visitor

TIMEOUT_SECONDS = 600


class Host(Server):
    """A server whose CPU time and memory can be read. `samples` holds what has been measured on it, by name."""

    def __init__(self, data, version, command=None):
        super().__init__(data, command or version.command, first_run=version is not CURRENT)
        self.version, self.samples = version, defaultdict(list)

    def __enter__(self):
        super().__enter__()
        self.gm = Visitor(self, {"battle": "", "sign_in": self.sign_in_path}).as_gm()
        self.gm.http.timeout, self.gm.http.follow_redirects = TIMEOUT_SECONDS, False
        return self

    def restart(self):
        self.kill()
        self.start()

    def upload(self, file):
        """Imports a battle file, and returns the path of its table."""
        with file.open("rb") as stream:
            reply = self.gm.upload("/import/upload/", ("battle.skirmish", stream))
        assert reply.status_code == 200, reply.text
        return reply.json()["table"]

    def links(self, path):
        page = self.gm.http.get(f"{path}invite/").text
        sides = dict(zip(SIDES, dict.fromkeys(re.findall(rf"{path}join/[\w-]+/", page)), strict=True))
        return {"battle": path.split("/")[2], "sides": sides, "spectator": re.search(rf"{path}watch/[\w-]+/", page)[0]}

    def cpu_ms(self):
        """From the process's own clock, which Linux lets another process read."""
        return time.clock_gettime(~self.process.pid << 3 | 2) * 1000

    def megabytes(self):
        """With any processes that it has started."""
        server, total = psutil.Process(self.process.pid), 0
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    @contextmanager
    def counting_cpu(self, name):
        before = self.cpu_ms()
        yield
        self.samples[name].append(self.cpu_ms() - before)

    async def rest(self):
        """Waits for what the server does after a push, which would otherwise be timed as part of the next."""
        while self.process.poll() is None:
            before = self.cpu_ms()
            await asyncio.sleep(0.01)
            if self.cpu_ms() - before < 1:
                return

    async def measure(self, name, request, *arguments):
        """Samples the seconds that a long request takes, and the most megabytes that it adds."""
        before = most = self.megabytes()

        def timed():
            start, answer = time.perf_counter(), request(*arguments)
            self.samples[name].append(time.perf_counter() - start)
            return answer

        answering = asyncio.create_task(asyncio.to_thread(timed))
        while not answering.done():
            await asyncio.wait([answering], timeout=0.05)
            most = max(most, self.megabytes())
        self.samples[f"{name} MB"].append(most - before)
        return answering.result()


@contextmanager
def running(version=CURRENT, command=None):
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    with tempfile.TemporaryDirectory() as folder, Host(Path(folder, "data"), version, command) as host:
        yield host
        assert "Traceback" not in host.log, host.log


def imported(server, state):
    (file := server.data / "town.skirmish").write_bytes(as_file(state))
    return json.loads(server.run("import", file, "--json"))


class Table:
    """A battle with its GM, some players on each side, and spectators."""

    waits_for_rest = True

    def __init__(self, host, file):
        self.host, self.samples, self.path = host, host.samples, host.upload(file)
        self.links, self.revision, self.players = host.links(self.path), 1, {}
        self.crowd, self.gm = Crowd(host, f"{self.path}live/"), Poster(host, cookies_of(host.gm))
        self.spectator = cookies_of(Visitor(host, self.links).as_spectator())

    def new_player(self, side):
        visitor, path = Visitor(self.host, self.links), self.links["sides"][side]
        visitor.http.follow_redirects = False
        visitor.http.get(path)
        visitor.post(path, name="Player")
        return cookies_of(visitor)

    async def fill(self, viewers, players_a_side=2):
        await self.crowd.add(cookies_of(self.host.gm))
        for side in SIDES * players_a_side:
            self.players[side] = Poster(self.host, cookies := self.new_player(side))
            await self.crowd.add(cookies)
        if not self.host.version.fetches_cards:
            await self.crowd.ask_for_cards()
        await self.crowd.add(self.spectator, viewers - 1 - len(SIDES) * players_a_side)

    async def command(self, verb, poster, **fields):
        """Samples the time from sending it until the last viewer has it."""
        self.revision += 1
        with self.host.counting_cpu(f"{verb} CPU"):
            posting = poster.post(f"{self.path}commands/", command=verb, revision=self.revision - 1, **fields)
            milliseconds, sizes = await self.crowd.time(self.revision, posting)
        if self.waits_for_rest:
            await self.host.rest()
        self.samples[verb].append(milliseconds)
        self.samples[f"{verb} bytes"] += sizes
        self.samples[f"{verb} most bytes"].append(max(sizes))

    async def card(self, poster, unit):
        return await poster.get(f"{self.path}card/", unit=unit)

    async def fetch_cards(self, turn):
        """The GM's page and those of the side's two players have the acting unit picked."""
        if self.host.version.fetches_cards:
            for poster in (self.players[turn.side], self.players[turn.side], self.gm):
                await self.card(poster, turn.unit)

    async def move(self, turn):
        await self.fetch_cards(turn)
        await self.command("move", self.players[turn.side], unit=turn.unit, col=turn.col, row=turn.row)
        await self.fetch_cards(turn)

    async def end_turn(self, turn):
        await self.command("end-turn", self.players[turn.side], unit=turn.unit)

    async def play(self, turn):
        with self.host.counting_cpu("turn CPU"):
            await self.move(turn)
            await self.end_turn(turn)


@asynccontextmanager
async def table_on(host, file, viewers):
    table = Table(host, file)
    await table.fill(viewers)
    yield table
    await table.crowd.close()


@asynccontextmanager
async def in_both_versions(file, viewers):
    """The same table in the current version and in the release."""
    async with AsyncExitStack() as stack:
        hosts = [stack.enter_context(running(version)) for version in both()]
        yield [await stack.enter_async_context(table_on(host, file, viewers)) for host in hosts]
