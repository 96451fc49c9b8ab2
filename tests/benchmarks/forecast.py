"""Times `skirmish simulate`, start-up included: `uv run python -m tests.benchmarks.forecast [EXAMPLE] [RUNS]`."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from skirmish.battles.simulation import cores
from tests.support.server import run_skirmish


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def main(example="street", runs="200"):
    with tempfile.TemporaryDirectory() as folder:
        data, file = Path(folder, "data"), Path(folder, "battle.skirmish")
        battle = json.loads(run_skirmish(data, "demo", example, "--json", check=True).stdout)["battle"]
        run_skirmish(data, "export", battle, file, check=True)

        load, cpu, wall = os.getloadavg()[0], cpu_seconds(), time.monotonic()
        done = run_skirmish(data, "simulate", file, "--runs", runs, "--seed", 1, "--json", check=True)
        wall, cpu = time.monotonic() - wall, cpu_seconds() - cpu
    print(done.stdout.strip())
    print(f"{runs} runs of {example} on {cores()} cores: {wall:.1f} s, {cpu:.1f} s of CPU (load before: {load:.1f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
