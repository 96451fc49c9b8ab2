"""One battle played out to its end, with the autopilot on every side."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from skirmish.autopilot.pilot import Pilot, answer_to, is_decided, strengths
from skirmish.autopilot.situation import Situation
from skirmish.autopilot.tactics import tactics_of
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.play import Start
from skirmish.rules.commands.units import EditUnit
from skirmish.rules.engine.aims import aim_met
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import execute_unwatched
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.engine.turns import in_the_order
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.words import _

# Far more than any turn takes, so that even a round that never ended would come to a draw.
MAX_STEPS_A_TURN = 30


@dataclass(frozen=True)
class Trial:
    """The result of one battle played out.

    `winner` is a side's id, or empty for a draw. `losses` and `escapes` are by side, in men.
    """

    winner: str
    rounds: int
    losses: dict[str, int]
    escapes: dict[str, int] = field(default_factory=dict)


def require_forecastable(state: State) -> None:
    if not tactics_of(state).fights:
        reason = _("%(ruleset)s has no attacks, so there is no outcome to forecast.", ruleset=state.ruleset.title)
        raise Refusal("no-attacks", reason)
    if not tactics_of(state).can_fight(state):
        reason = _(
            "%(ruleset)s has no attacks but those saved with their damage. With none, there is no outcome to forecast.",
            ruleset=state.ruleset.title,
        )
        raise Refusal("no-attacks", reason)
    if aim_met(state):
        raise Refusal("aim-met", _("An aim has been met, so there is nothing left to forecast."))
    if len(strengths(state)) < 2:
        raise Refusal("one-sided", _("A forecast needs two sides with someone left to fight."))


def play_out(start: State, chance: Chance) -> Trial:
    max_steps = tactics_of(start).max_rounds * len(start.fielded) * MAX_STEPS_A_TURN
    (end,) = deque(chain([start], islice(course_of(start, chance), max_steps)), maxlen=1)
    # Those who never joined the fight count on neither side of it.
    before, after = strengths(start.having(end.exploration)), strengths(end)
    escapes = Counter[str]()
    for unit in end.units.values():
        if unit.fate == "escaped" and unit.id in start.standing and unit.id not in end.out:
            escapes[unit.side] += end.ruleset.strength(unit)
    return Trial(
        winner=winner_of(end),
        rounds=min(end.turn.round - max(1, start.turn.round) + 1, tactics_of(start).max_rounds),
        losses={side: men - after.get(side, 0) - escapes[side] for side, men in before.items()},
        escapes=dict(escapes),
    )


def winner_of(state: State) -> str:
    """The side that has met an aim, or is the only one left."""
    aim, left = aim_met(state), strengths(state)
    return aim.side if aim else next(iter(left)) if len(left) == 1 else ""


def course_of(start: State, chance: Chance) -> Iterator[State]:
    """The state after each command, until the battle is decided or the rounds run out."""
    pilot, sides, at_first = Pilot(), {side.id for side in start.sides}, strengths(start)
    # Nobody is there to throw real dice.
    state = start.having(
        replace(start.battle, real_dice=False), *(replace(side, real_dice_seats=()) for side in start.sides)
    )
    first_round = max(1, start.turn.round)
    while not is_decided(state) and (elapsed := state.turn.round - first_round) < tactics_of(state).max_rounds:
        command = _starting_command(state) or _ambush(state, pilot, at_first, elapsed) or pilot.for_sides(state, sides)
        if command is None:
            return
        yield (state := execute_unwatched(state, THE_GM, command, chance, answer_to))


def _starting_command(state: State) -> Command | None:
    """The command that gets play going. Units fight from where they stand; if all are hidden, one is revealed."""
    if not any(unit.id in state.standing for unit in in_the_order(state)):
        return next((EditUnit(unit=unit.id, hidden=False) for unit in _in_hiding(state)), None)
    return Start() if state.turn.phase != "play" and not state.all(Question) else None


def _ambush(state: State, pilot: Pilot, at_first: Mapping[str, int], elapsed: int) -> Command | None:
    """A hidden unit comes out when the enemy is near, its side is bloodied, or it has waited long enough."""
    hidden = [unit for unit in _in_hiding(state) if not unit.carrier]
    if not hidden or state.all(Question) or not state.turn.acting:
        return None
    tactics, now = tactics_of(state), strengths(state)
    for situation in (pilot.situation(state, unit) for unit in hidden):
        side = situation.unit.side
        if elapsed >= tactics.rounds_in_hiding or now.get(side, 0) < at_first.get(side, 0) or _is_near(situation):
            return situation.first_allowed(tactics.attacks(situation)) or EditUnit(unit=situation.unit.id, hidden=False)
    return None


def _in_hiding(state: State) -> list[Unit]:
    return [unit for unit in state.fielded if unit.hidden and unit.id not in state.out]


def _is_near(situation: Situation) -> bool:
    state, unit = situation.state, situation.unit
    near_m, fighting = state.ruleset.allowance_m(state, unit), state.standing.keys() - state.out
    foes = (each for each in situation.known.units if each.side != unit.side and each.id in fighting)
    return any(situation.away_m(foe) <= near_m for foe in foes)
