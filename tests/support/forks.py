"""Runs subcommands in forks of a process that has already imported the libraries, which is most of a short run.

No settings have been read there, so each run still sets Django up from its own environment.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from functools import cache
from importlib import import_module
from pathlib import Path

IMPORTED = (
    "PIL.Image",
    "segno",
    "django.contrib.admin",
    "django.core.management.commands.migrate",
    "skirmish.cli.main",
    *(f"skirmish.rulesets.{key}.ruleset" for key in ("freeform", "gurps", "monastyr")),
)
STREAMS = "stdin", "stdout", "stderr"
_one_at_a_time = threading.Lock()


def run_forked(words, env, timeout, cwd=".", input=""):
    """As `subprocess.run` of `skirmish`, with its output captured as text."""
    with _one_at_a_time, tempfile.TemporaryDirectory() as folder:
        given, *outputs = (Path(folder, name) for name in STREAMS)
        given.write_text(input)
        job = {"words": words, "env": env, "timeout": timeout, "cwd": str(Path(cwd).resolve()), "folder": folder}
        print(json.dumps(job), file=_parent().stdin, flush=True)
        status = int(_parent().stdout.readline())
        return subprocess.CompletedProcess(words, status, *(output.read_text() for output in outputs))


@cache
def _parent():
    parent = subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    atexit.register(parent.communicate)
    return parent


def _fork_for_each_job():
    for name in IMPORTED:
        import_module(name)
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            sys.exit(_run(**json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _run(words, env, timeout, cwd, folder):
    signal.alarm(timeout)
    for number, name in enumerate(STREAMS):
        os.dup2(os.open(Path(folder, name), os.O_RDWR | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    import_module("skirmish.cli.main").main(words)


if __name__ == "__main__":
    _fork_for_each_job()
