"""`uv run python -m tests.benchmarks [NAME ...]`, on Linux. docs/performance.md has the method and the figures."""

import argparse
import asyncio
import inspect
import os
from functools import partial

from tests.benchmarks import moves

BENCHMARKS = {
    "table": moves.at_a_table,
    "quick": partial(moves.at_a_table, 15),
    "pick": moves.picking,
    "crowd": moves.with_a_crowd,
}

parser = argparse.ArgumentParser(description="Measures Skirmish on servers that it starts on loopback.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; by default all")
names = parser.parse_args().names or BENCHMARKS
if unknown := set(names) - BENCHMARKS.keys():
    parser.error(f"no benchmark is called {unknown.pop()}")
for name in names:
    print(f"== {name} (load before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)", flush=True)
    print(*(asyncio.run(run) if inspect.iscoroutine(run := BENCHMARKS[name]()) else run), sep="\n")
