"""Plays trials of a battle in other processes. They start afresh, and know nothing of Django or the database."""

import multiprocessing
import os
import random
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait

from skirmish.autopilot.trial import Trial, play_out
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import Record
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import _
from skirmish.server.memory import tune_memory

LOWEST_PRIORITY = 19
POLL_SECONDS = 0.1
# Every trial opens with much the same moves.
KEPT_ROUTES = KEPT_ORIGINS = 2048

# A fork would copy the server's threads' locks, its sockets and its database connections.
_PROCESSES = multiprocessing.get_context("spawn")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulate(
    state: State, runs: int, seed: int, *, workers: int, gently: bool = False, until: Callable[[], bool] = lambda: False
) -> Generator[Trial, None, None]:
    """Trials in order. Each has dice of its own, so they are the same however many workers share them."""
    with ExitStack() as stack:
        shares = [range(first, runs, workers) for first in range(min(workers, runs))]
        pipes, done = [_start_worker(stack, state, seed, share, gently=gently) for share in shares], 0
        while done < runs and not until():
            if wait([pipe := pipes[done % workers]], POLL_SECONDS):
                done += 1
                yield _receive(pipe)


def _start_worker(stack: ExitStack, state: State, seed: int, share: range, *, gently: bool) -> Connection:
    receiving, sending = _PROCESSES.Pipe(duplex=False)
    stack.enter_context(receiving)
    with sending:
        worker = _PROCESSES.Process(target=_work, args=(state.ruleset.key, [*state], seed, share, sending), daemon=True)
        worker.start()
    stack.callback(worker.join)
    stack.callback(worker.kill)
    if gently and worker.pid and hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, LOWEST_PRIORITY)
    return receiving


def _receive(pipe: Connection) -> Trial:
    try:
        trial: Trial = pipe.recv()
    except EOFError:
        raise Refusal("forecast-failed", _("The process that was playing the battle out has failed.")) from None
    return trial


def _work(ruleset: str, records: Sequence[Record], seed: int, share: range, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which ends its workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    state = State.of(RULESETS[ruleset], records)
    state.field.paths.keep_routes(KEPT_ROUTES)
    state.field.sight.keep_lines(KEPT_ORIGINS)
    tune_memory()
    with suppress(BrokenPipeError):
        for run in share:
            pipe.send(play_out(state, Chance(random.Random(f"{seed}/{run}"))))


def _end_with_parent() -> None:
    """Ends this worker when its parent ends, even if that was killed outright."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
