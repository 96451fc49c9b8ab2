"""The forecasts that this server is running or has lately run. They are no part of a battle, and are not saved."""

import logging
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Literal

from skirmish.autopilot.forecast import Forecast, forecast_from
from skirmish.autopilot.trial import Trial, require_forecastable
from skirmish.battles.cache import LoadedBattle
from skirmish.battles.simulation import simulate
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _

logger = logging.getLogger(__name__)

MAX_RUNS = 1000
MAX_MINUTES = 5
MAX_AT_ONCE = 2
KEPT = 32

Status = Literal["running", "done", "cancelled", "out-of-time", "failed"]


@dataclass
class Job:
    """One forecast, run by a thread of its own."""

    start: LoadedBattle
    runs: int
    trials: list[Trial] = field(default_factory=list)
    status: Status = "running"
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.thread = threading.Thread(target=self.run, name="forecast", daemon=True)

    @property
    def forecast(self) -> Forecast | None:
        """The forecast from the runs so far."""
        return forecast_from(self.start.state, self.trials[:]) if self.trials else None

    def run(self) -> None:
        deadline = time.monotonic() + MAX_MINUTES * 60

        def is_up() -> bool:
            return self.cancelled.is_set() or time.monotonic() > deadline

        status: Status = "failed"
        try:
            for trial in simulate(
                self.start.state, self.runs, secrets.randbits(64), workers=1, gently=True, until=is_up
            ):
                self.trials.append(trial)
            status = (
                "done" if len(self.trials) == self.runs else "cancelled" if self.cancelled.is_set() else "out-of-time"
            )
        except Refusal as refusal:
            logger.warning("A forecast has stopped. %s", refusal)
        finally:
            self.status = status


_jobs: dict[str, Job] = {}
_lock = threading.Lock()


def latest(battle_id: str) -> Job | None:
    return _jobs.get(battle_id)


def begin(battle_id: str, start: LoadedBattle, runs: int) -> None:
    require_forecastable(start.state)
    with _lock:
        running = [each for each, job in _jobs.items() if job.status == "running"]
        if battle_id in running:
            raise Refusal("forecasting", _("A forecast of this battle is already running."))
        if len(running) >= MAX_AT_ONCE:
            raise Refusal(
                "limit", _("This server runs %(limit)s forecasts at a time. Try again soon.", limit=MAX_AT_ONCE)
            )
        _jobs.pop(battle_id, None)
        if len(_jobs) >= KEPT:
            del _jobs[next(each for each in _jobs if each not in running)]
        job = _jobs[battle_id] = Job(start, runs)
        job.thread.start()


def cancel(battle_id: str) -> None:
    if job := latest(battle_id):
        job.cancelled.set()


def end_all() -> None:
    """Cancels every job and waits for it. Otherwise a stopping Python would end their workers under them."""
    with _lock:
        for job in _jobs.values():
            job.cancelled.set()
            job.thread.join()
