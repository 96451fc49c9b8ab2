"""Temporary files and folders that are removed even when the process is killed."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input ends when the process that started it closes it or dies.
REMOVE_AT_END_OF_INPUT = """
import shutil, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder that a second process removes, so that it goes even if this one is killed outright."""
    folder = tempfile.mkdtemp(prefix="skirmish-unfinished-", dir=parent)
    command = [sys.executable, "-I", "-c", REMOVE_AT_END_OF_INPUT, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        yield Path(folder)


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write, in a scratch folder. It replaces the target once it is complete and on disk."""
    target = target.resolve()
    with scratch_folder(target.parent) as scratch:
        yield (draft := scratch / "draft")
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
