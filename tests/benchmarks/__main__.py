"""`uv run python -m tests.benchmarks [NAME ...]`, on Linux. docs/performance.md has the method and the figures."""

import argparse
import asyncio
import inspect
import os
import sys
import time
import traceback
from functools import partial

from tests.benchmarks import (
    arrivals,
    browsing,
    edits,
    feel,
    guard,
    histories,
    memory,
    moves,
    night,
    storeys,
    subcommands,
    tactics,
    uncovering,
)

BENCHMARKS = {
    "table": moves.at_a_table,
    "crowd": moves.with_a_crowd,
    "storeys": storeys.three_storeys,
    "night": night.by_night,
    "tiles": uncovering.forty_megapixels,
    "pick": moves.picking,
    "feel": feel.waits,
    "edit": edits.one_house,
    "history": histories.long_battles,
    "next-table": histories.next_table,
    "soak": memory.soak,
    "forecast": subcommands.forecast,
    "tactics": tactics.against_the_simple,
    "city": subcommands.city,
    "arrivals": arrivals.at_once,
    "round-trip": histories.round_trip,
    "weight": browsing.first_visits,
    "frames": browsing.frame_times,
}
ON_REQUEST = {"quick": partial(moves.at_a_table, moves=15)}


def run(benchmark, take):
    """Hands over each figure as the benchmark yields it."""

    async def drain(figures):
        async for figure in figures:
            take(figure)

    if inspect.isasyncgen(figures := benchmark()):
        asyncio.run(drain(figures))
    else:
        for figure in figures:
            take(figure)


def passes(name):
    """The guard fails by a limit. Any other fails only by breaking down, since it may miss an aim on a busy machine."""
    if name != "guard":
        run((BENCHMARKS | ON_REQUEST)[name], partial(print, flush=True))
        return True
    found = []
    for benchmark in guard.BENCHMARKS:
        run(benchmark, found.append)
    print(*(figures := guard.guarded(found)), sep="\n")
    return all(figure.is_met for figure in figures)


def main():
    known = [*BENCHMARKS, *ON_REQUEST, "guard"]
    parser = argparse.ArgumentParser(description="Measures Skirmish beside its release, on servers on loopback.")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; by default all but the last two"
    )
    names, failed = parser.parse_args().names or BENCHMARKS, []
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark is called {unknown.pop()}")
    for name in names:
        print(f"== {name} (load before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)", flush=True)
        start = time.monotonic()
        try:
            failed += [] if passes(name) else [name]
        except Exception:  # The rest are still worth having.
            traceback.print_exc()
            failed.append(name)
        print(f"({time.monotonic() - start:.0f} s)", flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
