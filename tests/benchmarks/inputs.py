"""What the benchmarks play and import. The release writes it, so that both versions read it, and it is cached."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.city import city
from tests.benchmarks.town import Turn
from tests.benchmarks.versions import CACHE, release
from tests.support.server import run_skirmish

WRITER = Path(__file__).with_name("write_input.py")
# Two rounds of the town.
TURNS = 200


def town_file(houses=100):
    return _cached("town", houses)


def script():
    return [Turn(**turn) for turn in json.loads(_cached("turns", TURNS).read_text())]


def history_file(commands, writer=None):
    """The town after so many commands. One too long for the release's files needs another version as its `writer`."""
    return _cached("history", commands, _cached("turns", TURNS), writer=writer)


def street_file():
    if not (file := CACHE / "street.skirmish").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as data:
            options = {"command": release().command, "cwd": data, "check": True}
            battle = json.loads(run_skirmish(data, "demo", "street", "--json", **options).stdout)["battle"]
            run_skirmish(data, "export", battle, file, **options)
    return file


def city_file(houses):
    CACHE.mkdir(parents=True, exist_ok=True)
    (file := CACHE / f"city-{houses}.json").write_bytes(city(houses))
    return file


def _cached(kind, number, *rest, writer=None):
    if not (file := CACHE / f"{kind}-{number}").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        _write(writer or release(), draft := file.with_suffix(f".{os.getpid()}"), kind, number, *rest)
        draft.replace(file)
    return file


def _write(version, *arguments):
    environment = os.environ | {"PYTHONPATH": str(version.root)}
    subprocess.run([version.python, "-P", WRITER, *map(str, arguments)], env=environment, check=True)
