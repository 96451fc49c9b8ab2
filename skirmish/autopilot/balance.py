"""Finding the enemy force that gives a side some chance of winning.

A force's size is counted in fifths of a unit. A smaller one lacks the last of the enemy's units, and a larger has
copies of its rank and file. The odd fifths are a weakened unit.
"""

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle, islice

from skirmish.autopilot.forecast import Rate
from skirmish.autopilot.pilot import strengths
from skirmish.autopilot.tactics import tactics_of
from skirmish.autopilot.trial import Trial, require_forecastable
from skirmish.rules import limits
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.forces import ChangeForce
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.base import Json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.words import _

PARTS = 5
# The largest force has so many times the units, but at least and at most so many more.
MOST_TIMES, LEAST_ADDED, MOST_ADDED = 3, 6, 40
# A force is played out this often, unless after some batches its interval already leaves out the chance wanted.
RUNS, BATCH = 240, 20
# A force this near to the chance wanted ends the search. Failing that, the nearest will do if it is within the second.
NEAR_ENOUGH, FURTHEST = 0.05, 0.08

# Plays a battle out so many times.
Play = Callable[[State, int], Generator[Trial, None, None]]


@dataclass(frozen=True)
class Suggestion:
    """A force, and the chance that it was measured to give. Unless that `is_near`, it is only the nearest in range."""

    change: ChangeForce
    wins: Rate
    is_near: bool
    # Each unit that differs, as it was and as it will be.
    units: tuple[tuple[Unit | None, Unit | None], ...]
    men_before: int
    men_after: int


class Forces:
    """The forces in range for the enemies of one side."""

    def __init__(self, state: State, side: str) -> None:
        self._state, self._side = state, side
        require_forecastable(state)
        if side not in strengths(state):
            raise Refusal("one-sided", _("That side has nobody left to fight."), "side")
        fighting = (unit for unit in state.fielded if unit.id in state.standing and unit.id not in state.out)
        enemies = [unit for unit in fighting if unit.side != side]
        kinds = Counter(_kind(unit) for unit in enemies)
        named = {aim.unit for aim in state.all(BattleAim).values()}
        # A player's own unit stays as it is, and so does one that an aim names.
        kept = [unit for unit in enemies if unit.seat or unit.id in named]
        others = [unit for unit in enemies if unit not in kept]
        common = [unit for unit in others if state.standing[unit.id] > 1 or kinds[_kind(unit)] > 1]
        self._units = [*kept, *(unit for unit in others if unit not in common), *common]
        self._models = common or others or kept
        added = min(max(LEAST_ADDED, (MOST_TIMES - 1) * len(enemies)), MOST_ADDED, limits.UNITS - len(state.units))
        self.present, self.sizes = (
            PARTS * len(enemies),
            range(PARTS * len(kept) or 1, PARTS * (len(enemies) + added) + 1),
        )

    def change_to(self, size: int) -> ChangeForce:
        count = -(-size // PARTS)
        models = list(islice(cycle(self._models), max(0, count - len(self._units))))
        sheets = [tactics_of(self._state).reinforcement(self._state, model) for model in models]
        weakened: dict[str, Json] = {}
        if share := size % PARTS / PARTS:
            if models:
                sheets[-1] = tactics_of(self._state).weakened(sheets[-1], share)
            else:
                weakened[self._units[count - 1].id] = tactics_of(self._state).weakened(
                    self._units[count - 1].sheet, share
                )
        return ChangeForce(
            removed=tuple(unit.id for unit in self._units[count:]),
            sheets=weakened,
            copies=tuple(zip((model.id for model in models), sheets, strict=True)),
        )

    def applied(self, size: int, chance: Chance) -> State:
        return execute(self._state, THE_GM, self.change_to(size), chance).state

    def suggestion(self, size: int, after: State, wins: Rate, *, is_near: bool) -> Suggestion:
        before = self._state
        ids = dict.fromkeys([*(unit.id for unit in before.fielded), *(unit.id for unit in after.fielded)])
        pairs = ((before.units.get(each), after.units.get(each)) for each in ids)
        changed = tuple((old, new) for old, new in pairs if not (old and new) or old.sheet != new.sheet)
        men = (sum(count for side, count in strengths(each).items() if side != self._side) for each in (before, after))
        return Suggestion(self.change_to(size), wins, is_near, changed, *men)


def _kind(unit: Unit) -> tuple[str, str]:
    return unit.side, unit.name.rstrip("0123456789 ")


def find_force(state: State, side: str, wanted: float, play: Play, chance: Chance) -> Suggestion:
    """Halves the range of sizes, from the present one on, until a force gives about the chance wanted."""
    forces = Forces(state, side)
    tried: dict[int, tuple[State, Rate]] = {}

    def measure(size: int, *, in_full: bool = False) -> Rate:
        battle, won, runs = forces.applied(size, chance), 0, 0
        with closing(play(battle, RUNS)) as trials:
            for runs, trial in enumerate(trials, start=1):
                won += trial.winner == side
                low, high = Rate(won, runs).interval
                if not in_full and runs % BATCH == 0 and not low - NEAR_ENOUGH / 2 <= wanted <= high + NEAR_ENOUGH / 2:
                    break
        tried[size] = battle, Rate(won, runs)
        return Rate(won, runs)

    def gap(size: int) -> float:
        return abs(tried[size][1].share - wanted)

    least, most, size = forces.sizes[0], forces.sizes[-1], forces.present
    while least <= most:
        try:
            wins = measure(size)
        except Refusal as refusal:
            if refusal.code != "no-room":
                raise
            wins = Rate(0, 1)
        if wins.runs == RUNS and gap(size) <= NEAR_ENOUGH:
            return forces.suggestion(size, *tried[size], is_near=True)
        least, most = (size + 1, most) if wins.share > wanted else (least, size - 1)
        # Most battles are drawn up nearly fair, and a small force is the quicker to play out.
        size = min((least + most) // 2, size + max(PARTS, size // 2))
    best = min(tried, key=gap)
    if tried[best][1].runs < RUNS and gap(best) <= 2 * FURTHEST:
        measure(best, in_full=True)
    return forces.suggestion(best, *tried[best], is_near=tried[best][1].runs == RUNS and gap(best) <= FURTHEST)
