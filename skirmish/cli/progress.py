"""The progress line of a long job."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from skirmish.formats.progress import Progress

DELAY_SECONDS = 1
REDRAW_SECONDS = 0.25


@contextmanager
def progress_line(title: str) -> Iterator[Progress]:
    """On a terminal, after the first second, shows the time taken and any share that is reported as done."""
    start, share, finished = time.monotonic(), 0.0, threading.Event()

    def report(done: float) -> None:
        nonlocal share
        share = done

    def draw() -> None:
        line = ""
        while not finished.wait(REDRAW_SECONDS if line else DELAY_SECONDS):
            line = f"{title}: {time.monotonic() - start:.0f} s" + (f", {share:.0%}" if share else "")
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    drawing = threading.Thread(target=draw if sys.stderr.isatty() else None)
    drawing.start()
    try:
        yield report
    finally:
        finished.set()
        drawing.join()
