"""What a battle is played out for: its forecast, a fair force, or each side's chance round by round."""

from typing import ClassVar, NamedTuple, Protocol

from skirmish.autopilot.balance import RUNS, Forces, Play, Suggestion, find_force
from skirmish.autopilot.forecast import Forecast, forecast_from
from skirmish.autopilot.pilot import is_decided
from skirmish.autopilot.tactics import tactics_of
from skirmish.autopilot.trial import Trial, require_forecastable, winner_of
from skirmish.battles.cache import LoadedBattle
from skirmish.battles.commands import CHANCE
from skirmish.battles.models import Battle
from skirmish.battles.replay import state_at
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.state import State
from skirmish.rules.words import _

RUNS_A_ROUND = 30
MAX_ROUNDS_PLAYED = 16


class Study(Protocol):
    """Work for a job. `runs` is about how many it will play, and `result` what it has found so far."""

    kind: ClassVar[str]

    @property
    def runs(self) -> int: ...
    @property
    def result(self) -> object: ...
    def run(self, play: Play) -> None: ...


class Outcomes:
    """The forecast."""

    kind: ClassVar[str] = "forecast"

    def __init__(self, state: State, runs: int) -> None:
        require_forecastable(state)
        self._state, self.runs = state, runs
        self._trials: list[Trial] = []

    @property
    def result(self) -> Forecast | None:
        return forecast_from(self._state, self._trials) if self._trials else None

    def run(self, play: Play) -> None:
        self._trials.extend(play(self._state, self.runs))


class Balance(NamedTuple):
    """What was asked for, and the force that was found."""

    side: str
    wanted: float
    suggestion: Suggestion | None = None


class FairForce:
    kind: ClassVar[str] = "balance"

    def __init__(self, state: State, side: str, wanted: float) -> None:
        self._state, self.result = state, Balance(side, wanted)
        self.runs = RUNS * len(Forces(state, side).sizes).bit_length() // 2

    def run(self, play: Play) -> None:
        found = find_force(self._state, self.result.side, self.result.wanted, play, CHANCE)
        self.result = self.result._replace(suggestion=found)


class ChancesByRound:
    """Its result has each side's chance as it stood at the end of some rounds, of which 0 is the start."""

    kind: ClassVar[str] = "chances"

    def __init__(self, battle: Battle, loaded: LoadedBattle) -> None:
        ends = {number - 1: revision for number, revision in _beginnings(battle, loaded).items()}
        if not ends or not tactics_of(loaded.state).can_fight(loaded.state):
            raise Refusal("no-attacks", _("There has been no fight to work the chances out for."))
        step = -(-len(ends) // MAX_ROUNDS_PLAYED)
        self._states = {number: state_at(battle, loaded, ends[number]) for number in sorted(ends)[::step]}
        self._states[loaded.state.turn.round] = loaded.state
        self.runs = RUNS_A_ROUND * sum(not _is_settled(state) for state in self._states.values())
        self.result: dict[int, dict[str, float]] = {}

    def run(self, play: Play) -> None:
        for number, state in self._states.items():
            if _is_settled(state):
                winners = [state.turn.winner if state.turn.phase == "over" else winner_of(state)]
            else:
                winners = [trial.winner for trial in play(state, RUNS_A_ROUND)]
            self.result = self.result | {
                number: {each.id: winners.count(each.id) / len(winners) for each in state.sides}
            }


KINDS = (Outcomes.kind, FairForce.kind, ChancesByRound.kind)


def _is_settled(state: State) -> bool:
    return state.turn.phase != "play" or is_decided(state)


def _beginnings(battle: Battle, loaded: LoadedBattle) -> dict[int, int]:
    """The revision at which each round began, leaving out what was undone."""
    began: dict[int, int] = {}
    entries = battle.entries.filter(revision__lte=loaded.revision).order_by("revision")
    for revision, number in entries.values_list("revision", "round"):
        while began and next(reversed(began)) > number:
            began.popitem()
        if number:
            began.setdefault(number, revision)
    return began
