"""What the benchmarks play and import. The release writes it, so that both versions read it, and it is cached."""

import json
import os
import subprocess
from pathlib import Path

from tests.benchmarks.town import Turn
from tests.benchmarks.versions import CACHE, release

WRITER = Path(__file__).with_name("write_input.py")
# Two rounds of the town.
TURNS = 200


def town_file(houses=100):
    return _cached("town", houses)


def script():
    return [Turn(**turn) for turn in json.loads(_cached("turns", TURNS).read_text())]


def history_file(commands):
    """The town after so many commands."""
    return _cached("history", commands, _cached("turns", TURNS))


def write_history(version, file, commands):
    """For a history too long for the release's files."""
    _write(version, file, "history", commands, _cached("turns", TURNS))


def _cached(kind, number, *rest):
    if not (file := CACHE / f"{kind}-{number}").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        _write(release(), draft := file.with_suffix(f".{os.getpid()}"), kind, number, *rest)
        draft.replace(file)
    return file


def _write(version, *arguments):
    environment = os.environ | {"PYTHONPATH": str(version.root)}
    subprocess.run([version.python, "-P", WRITER, *map(str, arguments)], env=environment, check=True)
