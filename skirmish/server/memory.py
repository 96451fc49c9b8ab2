"""Tunes the garbage collector and the allocator for a process that serves for weeks."""

import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable

# Looking for cycles stops every table, for as long as there are objects to look at. So the two young generations are
# kept small, at about ten milliseconds each, and the whole heap is left for once in a million objects or two.
COLLECTION_THRESHOLDS = (10_000, 1, 80)
M_ARENA_MAX = -8
SWEEP_SECONDS = 60
HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def tune_memory() -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    if HAS_GLIBC:
        # It would give each thread a heap of its own, and what one thread frees no other could use.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def start_sweeping(drop_idle: Callable[[], bool]) -> None:
    """Calls `drop_idle` every minute, and gives memory back to the system whenever that has dropped something."""

    def sweep() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            if drop_idle():
                release_memory()

    threading.Thread(target=sweep, name="sweeper", daemon=True).start()


def release_memory() -> None:
    gc.collect()  # An idle process makes no objects, so it would never look for cycles.
    if HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
