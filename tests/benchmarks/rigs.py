"""A battle or a relay on a server of its own, with people watching."""

import json
import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import psutil

from tests.benchmarks.crowd import Crowd, Poster, cookies_of
from tests.benchmarks.town import SIDES, as_file
from tests.support.server import ROOT, Server, Visitor


@contextmanager
def running(**options):
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data"), **options) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def imported(server, state):
    (file := server.data / "town.skirmish").write_bytes(as_file(state))
    return json.loads(server.run("import", file, "--json"))


def cpu_ms(server):
    """From the process's own clock, which Linux lets another process read."""
    return time.clock_gettime(~server.process.pid << 3 | 2) * 1000


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


class Rig:
    def __init__(self, server, path):
        self.server, self.crowd, self.samples = server, Crowd(server, f"{path}live/"), defaultdict(list)
        self._commands = f"{path}commands/"

    def median(self, name):
        return statistics.median(self.samples[name])

    def p95(self, name):
        return statistics.quantiles(self.samples[name], n=20)[-1]

    @contextmanager
    def counting_cpu(self, name):
        before = cpu_ms(self.server)
        yield
        self.samples[name].append(cpu_ms(self.server) - before)

    async def command(self, name, poster, **fields):
        self.revision += 1
        with self.counting_cpu(f"{name} cpu"):
            posting = poster.post(self._commands, command=name, revision=self.revision - 1, **fields)
            milliseconds, sizes = await self.crowd.time(self.revision, posting)
        self.samples[name].append(milliseconds)
        self.samples[f"{name} bytes"] += sizes
        self.samples[f"{name} most bytes"].append(max(sizes))


class Relay(Rig):
    def __init__(self, server):
        super().__init__(server, "/")
        self.revision, self._poster = 0, Poster(server)

    async def play(self, turn):
        await self.command("move", self._poster)


class Table(Rig):
    """The GM, some players on each side, and spectators."""

    def __init__(self, server, links):
        super().__init__(server, path := f"/battles/{links['battle']}/")
        self.path, self.links, self.revision, self.players = path, links, 1, {}
        self.spectator = cookies_of(Visitor(server, links).as_spectator())

    async def fill(self, viewers, players_a_side=2):
        await self.crowd.add(cookies_of(Visitor(self.server, self.links).as_gm()))
        for side in SIDES * players_a_side:
            cookies = cookies_of(Visitor(self.server, self.links).as_player(side))
            self.players[side] = Poster(self.server, cookies)
            await self.crowd.add(cookies)
        await self.crowd.add(self.spectator, viewers - 1 - len(SIDES) * players_a_side)

    async def play(self, turn):
        """As a player does: picks the unit, which shows its reach, moves it and ends its turn."""
        player = self.players[turn.side]
        for name in ("cold reach", "reach"):
            with self.counting_cpu(name):
                await player.get(f"{self.path}card/", unit=turn.unit)
        await self.command("move", player, unit=turn.unit, col=turn.col, row=turn.row)
        await self.command("end-turn", player, unit=turn.unit)


@asynccontextmanager
async def relay(kind, viewers):
    command = (sys.executable, "-m", "tests.benchmarks.relay")
    with running(command=command, env={"RELAY": kind, "PYTHONPATH": str(ROOT)}) as server:
        rig = Relay(server)
        await rig.crowd.add(count=viewers)
        yield rig
        await rig.crowd.close()


@asynccontextmanager
async def table(state, viewers):
    with running() as server:
        rig = Table(server, imported(server, state))
        await rig.fill(viewers)
        yield rig
        await rig.crowd.close()
