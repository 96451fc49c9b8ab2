"""Tunes how this process's threads share the interpreter."""

import sys

# A move gives up the interpreter at every call to the database, numpy or a socket. Beside a thread that is busy with a
# large battle, it may wait this long to get it back each time. Python's own figure is 5 ms.
SWITCH_SECONDS = 0.0001


def tune_threads() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
