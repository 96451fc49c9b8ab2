"""`uv run python -m tests.benchmarks [NAME ...]`, on Linux. docs/performance.md has the method and the figures."""

import argparse
import asyncio
import inspect
import os

from tests.benchmarks import browsing, forecast, memory, moves

BENCHMARKS = {
    "table": moves.at_a_table,
    "crowd": moves.with_a_crowd,
    "city": moves.in_a_city,
    "soak": memory.of_skirmishes,
    "heavy-soak": memory.of_reference_battles,
    "weight": browsing.first_visits,
    "frames": browsing.frame_times,
    "forecast": forecast.main,
}

parser = argparse.ArgumentParser(description="Measures Skirmish on servers that it starts on loopback.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; by default all")
names = parser.parse_args().names or BENCHMARKS
if unknown := set(names) - BENCHMARKS.keys():
    parser.error(f"no benchmark is called {unknown.pop()}")
for name in names:
    print(f"== {name} (load before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)", flush=True)
    if inspect.iscoroutine(run := BENCHMARKS[name]()):
        asyncio.run(run)
