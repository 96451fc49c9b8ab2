"""The forecasts and other studies that are running or have lately run. They are no part of a battle, and are not saved.

One runs on the worker that began it. Any others read its report, and cancel it, through the shared cache.
"""

import logging
import secrets
import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from django.core.cache import BaseCache, cache

from skirmish.autopilot.trial import Trial
from skirmish.battles.simulation import simulate
from skirmish.battles.studies import KINDS, Outcomes, Study
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.state import State
from skirmish.rules.words import _
from skirmish.server.shared_cache import with_shared_cache

logger = logging.getLogger(__name__)

MAX_RUNS = 1000
MAX_MINUTES = 5
MAX_AT_ONCE = 2
KEPT_SECONDS = 24 * 60 * 60
REPORT_SECONDS = 0.5
# What a running forecast holds in the shared cache lapses this long after its worker has died.
LEASE_SECONDS = 15

Status = Literal["running", "done", "cancelled", "out-of-time", "failed"]


@dataclass(frozen=True)
class Report:
    """How a study stands. `revision` is the battle's when it began, and `result` is from the runs `done` so far."""

    began: float
    revision: int
    runs: int
    status: Status
    done: int
    result: Any


class Stopped(Exception):
    """A job was cancelled, or has run out of time."""


class Job:
    """One running study, with a thread of its own."""

    def __init__(self, battle_id: str, revision: int, study: Study) -> None:
        self._battle_id, self._revision, self._study = battle_id, revision, study
        self._began, self._next_report, self._done = time.time(), 0.0, 0
        self._deadline = time.monotonic() + MAX_MINUTES * 60
        self._leases: list[str] = []
        self.kind, self.cancelled = study.kind, threading.Event()
        self.thread = threading.Thread(target=self._run, name="forecast", daemon=True)

    def take_leases(self, shared: BaseCache) -> None:
        """Takes its battle, and one of the places that all workers have between them."""
        if not shared.add(own := f"forecast/{self._battle_id}/running", True, LEASE_SECONDS):
            raise _already_running()
        places = (f"forecast-place/{number}" for number in range(MAX_AT_ONCE))
        place = next((place for place in places if shared.add(place, True, LEASE_SECONDS)), None)
        if place is None:
            shared.delete(own)
            raise _too_many()
        self._leases = [own, place]

    def report(self, status: Status) -> None:
        report = Report(self._began, self._revision, self._study.runs, status, self._done, self._study.result)
        cache.set(_report_key(self._battle_id, self._study.kind), report, KEPT_SECONDS)
        with_shared_cache(lambda shared: self._share(shared, report))

    def _share(self, shared: BaseCache, report: Report) -> None:
        key = _report_key(self._battle_id, self._study.kind)
        if report.status == "running":
            shared.set_many({key: report, **dict.fromkeys(self._leases, True)}, LEASE_SECONDS)
            if shared.get(_cancel_key(self._battle_id)) == self._began:
                self.cancelled.set()
        else:
            shared.delete_many(self._leases)
            shared.set(key, report, KEPT_SECONDS)

    def _run(self) -> None:
        status: Status = "failed"
        try:
            self._study.run(self._play)
            status = "done"
        except Stopped:
            status = "cancelled" if self.cancelled.is_set() else "out-of-time"
        except Refusal as refusal:
            logger.warning("A forecast has stopped. %s", refusal)
        finally:
            with _lock:
                del _jobs[self._battle_id]
                self.report(status)

    def _play(self, state: State, runs: int) -> Generator[Trial, None, None]:
        due = self._done + runs
        with closing(simulate(state, runs, secrets.randbits(64), workers=1, gently=True, until=self._is_up)) as trials:
            for trial in trials:
                self._done += 1
                yield trial
        if self._done < due:
            raise Stopped

    def _is_up(self) -> bool:
        if time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + REPORT_SECONDS
            self.report("running")
        return self.cancelled.is_set() or time.monotonic() > self._deadline


# Those running in this process.
_jobs: dict[str, Job] = {}
_lock = threading.Lock()


def latest(battle_id: str, kind: str = Outcomes.kind) -> Report | None:
    """The report of the study of one kind that was begun last, on whichever worker."""
    key = _report_key(battle_id, kind)
    reports: list[Report | None] = [cache.get(key), with_shared_cache(lambda shared: shared.get(key))]
    return max(filter(None, reports), key=lambda report: report.began, default=None)


def begin(battle_id: str, revision: int, study: Study) -> None:
    with _lock:
        if battle_id in _jobs:
            raise _already_running()
        if len(_jobs) >= MAX_AT_ONCE:
            raise _too_many()
        job = Job(battle_id, revision, study)
        with_shared_cache(job.take_leases)
        job.report("running")
        _jobs[battle_id] = job
        job.thread.start()


def begin_instead(battle_id: str, revision: int, study: Study) -> None:
    """Begins what the GM has asked for, in place of a study of another kind that this worker is running."""
    if (job := _jobs.get(battle_id)) and job.kind != study.kind:
        job.cancelled.set()
        job.thread.join()
    begin(battle_id, revision, study)


def cancel(battle_id: str) -> None:
    if job := _jobs.get(battle_id):
        job.cancelled.set()
    elif report := max(
        filter(None, (latest(battle_id, kind) for kind in KINDS)), key=attrgetter("began"), default=None
    ):
        with_shared_cache(lambda shared: shared.set(_cancel_key(battle_id), report.began, LEASE_SECONDS))


def end_all() -> None:
    """Cancels every job and waits for it. Otherwise a stopping Python would end their workers under them."""
    for job in list(_jobs.values()):
        job.cancelled.set()
        job.thread.join()


def _report_key(battle_id: str, kind: str) -> str:
    return f"forecast/{battle_id}/report/{kind}"


def _cancel_key(battle_id: str) -> str:
    return f"forecast/{battle_id}/cancel"


def _already_running() -> Refusal:
    return Refusal("forecasting", _("A forecast of this battle is already running."))


def _too_many() -> Refusal:
    return Refusal("limit", _("This server runs %(limit)s forecasts at a time. Try again soon.", limit=MAX_AT_ONCE))
