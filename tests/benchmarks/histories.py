"""Long battles: branching, the report, export and import, and what they do to another table."""

import asyncio
import statistics
from itertools import chain, cycle

from tests.benchmarks import edits
from tests.benchmarks.figures import Figure, compared
from tests.benchmarks.inputs import history_file, script, town_file
from tests.benchmarks.rigs import running, table_on
from tests.benchmarks.versions import CURRENT, release

SHORT, LONG, LONGEST = 500, 5000, 50_000


def export(host, path):
    with host.gm.http.stream("GET", f"{path}export/") as reply, (file := host.data / "export").open("wb") as stream:
        stream.writelines(reply.raise_for_status().iter_bytes())
    return file


def report(host, path):
    host.gm.http.get(f"{path}report/").raise_for_status()


def branch(host, path):
    reply = host.gm.post(f"{path}replay/branch/")
    assert reply.status_code == 302, reply.text


async def long_battles(lengths=(SHORT, LONG)):
    with running() as current, running(release()) as released:
        hosts, paths = (current, released), {}
        for length in lengths:
            for host in hosts:
                paths[host, length] = await host.measure(f"import {length}", host.upload, history_file(length))
        for host in hosts:
            host.restart()  # Memory that an import has left free would hide what an export takes.
            for length in lengths:
                host.gm.http.get(paths[host, length]).raise_for_status()
        for request in (export, report, branch):
            for length in lengths:
                for host in hosts:
                    await host.measure(f"{request.__name__} {length}", request, host, paths[host, length])
    for name in ("import", "export", "report", "branch"):
        for length in lengths:
            title, sample = f"{name.title()} at {length:,} commands", f"{name} {length}"
            yield compared(title, "s", hosts, sample, at_most=0.2 if length == LONG and name != "import" else None)
        if LONG in lengths:
            aim = {"at_most": 100 if name == "export" else None, "is_absolute": True}
            yield compared(f"{title}, memory added", "MB", hosts, f"{sample} MB", **aim)
            growth = (host.samples[sample][0] / host.samples[f"{name} {SHORT}"][0] for host in hosts)
            aim = {"at_most": None if name == "import" else 10, "is_absolute": True}
            yield Figure(f"{title}, to that at {SHORT}", "times", *growth, **aim)


async def round_trip(length=LONGEST):
    """The release cannot import so long a battle."""
    with running() as host:
        first = await host.measure("Import", host.upload, history_file(length, CURRENT))
        host.restart()
        host.gm.http.get(first).raise_for_status()
        file = await host.measure("Export", export, host, first)
        second = await host.measure("Import of that export", host.upload, file)
        ends = [host.gm.http.get(f"{path}state.json").json() for path in (first, second)]
        assert [(end["revision"], end["units"]) for end in ends] == [(length + 1, ends[0]["units"])] * 2
        yield Figure(f"File of {length:,} commands", "MB", file.stat().st_size / 1e6)
    for name in ("Import", "Export", "Import of that export"):
        yield Figure(name, "s", *host.samples[name])
        yield Figure(f"{name}, memory added", "MB", *host.samples[f"{name} MB"], at_most=100)


async def next_table():
    """Any answer but 200 to one of its commands fails the benchmark."""
    with running() as host:
        async with table_on(host, town_file(), 6) as table, table_on(host, town_file(edits.HOUSES), 5) as city:
            table.waits_for_rest, house, turns = False, edits.houses_of(city)[0], script()
            # If the script's moves run out, its units go on passing the turn.
            plays = chain(map(table.play, turns), map(table.end_turn, cycle(turns)))

            async def slowest_during(work):
                """Ends of turn count too, or a stall could fall between two moves."""
                table.samples.clear()
                working = asyncio.ensure_future(work)
                while not working.done():
                    await next(plays)
                    await asyncio.sleep(0.1)
                return max(table.samples["move"] + table.samples["end-turn"]), working.result()

            file = history_file(LONG)
            await slowest_during(asyncio.sleep(2))
            usual, slowest = statistics.median(table.samples["move"]), {}
            slowest["an import"], path = await slowest_during(asyncio.to_thread(host.upload, file))
            slowest["a branch"], _ = await slowest_during(asyncio.to_thread(branch, host, path))
            shifting = city.command("shift-things", city.gm, things=house, dx=0.25, dy=0)
            slowest["a large edit"], _ = await slowest_during(shifting)
    yield Figure("Usual move", "ms", usual)
    for name, milliseconds in slowest.items():
        yield Figure(f"Slowest move during {name}, to the usual", "times", milliseconds / usual, at_most=10)
