"""Tunes the garbage collector and the allocator for a process that serves for weeks."""

import ctypes
import gc
import platform

# Python looks for cycles after every 700 new objects, and one push makes thousands.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
M_ARENA_MAX = -8


def tune_memory() -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if platform.libc_ver()[0] == "glibc":
        # It would give each thread a heap of its own, and what one thread frees no other could use.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
