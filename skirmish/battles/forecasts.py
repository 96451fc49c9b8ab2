"""The forecasts that are running or have lately run. They are no part of a battle, and are not saved.

A forecast runs on the worker that began it. Any others read its report, and cancel it, through the shared cache.
"""

import logging
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Literal

from django.core.cache import BaseCache, cache

from skirmish.autopilot.forecast import Forecast, forecast_from
from skirmish.autopilot.trial import Trial, require_forecastable
from skirmish.battles.cache import LoadedBattle
from skirmish.battles.simulation import simulate
from skirmish.rules.engine.refusals import Refusal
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
    """How a forecast stands. `revision` is the battle's when it began, and `forecast` is from the runs so far."""

    began: float
    revision: int
    runs: int
    status: Status
    forecast: Forecast | None


class Job:
    """One running forecast, with a thread of its own."""

    def __init__(self, battle_id: str, start: LoadedBattle, runs: int) -> None:
        self._battle_id, self._start, self._runs = battle_id, start, runs
        self._began, self._next_report = time.time(), 0.0
        self._trials: list[Trial] = []
        self._leases: list[str] = []
        self.cancelled = threading.Event()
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
        forecast = forecast_from(self._start.state, self._trials) if self._trials else None
        report = Report(self._began, self._start.revision, self._runs, status, forecast)
        cache.set(_report_key(self._battle_id), report, KEPT_SECONDS)
        with_shared_cache(lambda shared: self._share(shared, report))

    def _share(self, shared: BaseCache, report: Report) -> None:
        key = _report_key(self._battle_id)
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
            status = self._play()
        except Refusal as refusal:
            logger.warning("A forecast has stopped. %s", refusal)
        finally:
            with _lock:
                del _jobs[self._battle_id]
                self.report(status)

    def _play(self) -> Status:
        deadline = time.monotonic() + MAX_MINUTES * 60

        def is_up() -> bool:
            if time.monotonic() >= self._next_report:
                self._next_report = time.monotonic() + REPORT_SECONDS
                self.report("running")
            return self.cancelled.is_set() or time.monotonic() > deadline

        for trial in simulate(self._start.state, self._runs, secrets.randbits(64), workers=1, gently=True, until=is_up):
            self._trials.append(trial)
        return "done" if len(self._trials) == self._runs else "cancelled" if self.cancelled.is_set() else "out-of-time"


# Those running in this process.
_jobs: dict[str, Job] = {}
_lock = threading.Lock()


def latest(battle_id: str) -> Report | None:
    """The report of the forecast that was begun last, on whichever worker."""
    key = _report_key(battle_id)
    reports: list[Report | None] = [cache.get(key), with_shared_cache(lambda shared: shared.get(key))]
    return max(filter(None, reports), key=lambda report: report.began, default=None)


def begin(battle_id: str, start: LoadedBattle, runs: int) -> None:
    require_forecastable(start.state)
    with _lock:
        if battle_id in _jobs:
            raise _already_running()
        if len(_jobs) >= MAX_AT_ONCE:
            raise _too_many()
        job = Job(battle_id, start, runs)
        with_shared_cache(job.take_leases)
        job.report("running")
        _jobs[battle_id] = job
        job.thread.start()


def cancel(battle_id: str) -> None:
    if job := _jobs.get(battle_id):
        job.cancelled.set()
    elif report := latest(battle_id):
        with_shared_cache(lambda shared: shared.set(_cancel_key(battle_id), report.began, LEASE_SECONDS))


def end_all() -> None:
    """Cancels every job and waits for it. Otherwise a stopping Python would end their workers under them."""
    for job in list(_jobs.values()):
        job.cancelled.set()
        job.thread.join()


def _report_key(battle_id: str) -> str:
    return f"forecast/{battle_id}"


def _cancel_key(battle_id: str) -> str:
    return f"forecast/{battle_id}/cancel"


def _already_running() -> Refusal:
    return Refusal("forecasting", _("A forecast of this battle is already running."))


def _too_many() -> Refusal:
    return Refusal("limit", _("This server runs %(limit)s forecasts at a time. Try again soon.", limit=MAX_AT_ONCE))
