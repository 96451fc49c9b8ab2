"""Work that takes one core for a while, timed through the command line: a forecast, and importing a city."""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.figures import Figure
from tests.benchmarks.inputs import city_file, street_file
from tests.benchmarks.versions import both
from tests.support.server import environment

HOUSES = 1654


def cpu_seconds(version, data, *words):
    """Only a child of this process is counted, so it is started here and not by the tests' helper."""
    before, command = os.times(), [*version.command, *map(str, words)]
    done = subprocess.run(command, env=environment(data), cwd=data, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def forecast(runs=100, tries=3):
    """A forecast of one run is taken off, as the cost of starting. Each version's middle try counts."""

    def rate(version):
        with tempfile.TemporaryDirectory() as data:
            words = ("simulate", street_file(), "--seed", 1, "--jobs", 1, "--runs")
            return runs / (cpu_seconds(version, data, *words, runs + 1) - cpu_seconds(version, data, *words, 1))

    rates = zip(*([rate(version) for version in both()] for _try in range(tries)), strict=True)
    yield Figure("Forecast of street on one core", "runs a second", *map(statistics.median, rates), at_least=3)


def city():
    """An import of four houses is taken off, as the cost of starting. SKIRMISH_CITY may name a Watabou file."""

    def seconds(version):
        with tempfile.TemporaryDirectory() as data:
            files = (city_file(4), city_file(4), Path(os.environ.get("SKIRMISH_CITY") or city_file(HOUSES)).resolve())
            _migrating, starting, whole = (cpu_seconds(version, data, "import", file) for file in files)
            return whole - starting

    yield Figure("Importing a city, CPU", "s", *map(seconds, both()), at_most=0.3)
