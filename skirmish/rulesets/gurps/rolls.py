"""A fighter's success roll, with whatever the GM has ruled on it."""

from skirmish.api import (
    CommandContext,
    KnownState,
    Modifier,
    Question,
    Roll,
    Secret,
    State,
    Throw,
    Unit,
    Value,
    viewpoints,
)
from skirmish.rulesets.gurps.dice import PASSES, VERDICTS, Score, Verdict, chance_of, judge
from skirmish.rulesets.gurps.order import RollKind, order_of, update_order


def rulings_on(state: State, unit: Unit, kind: RollKind) -> list[Modifier]:
    return [each.modifier for each in order_of(state).rulings if (each.unit, each.roll) == (unit.id, kind)]


def clear_rulings(context: CommandContext, unit: Unit, kind: RollKind) -> list[Modifier]:
    """Clears the GM's modifiers on a roll. Returns those it cleared."""
    if modifiers := rulings_on(context.state, unit, kind):
        others = (each for each in order_of(context.state).rulings if (each.unit, each.roll) != (unit.id, kind))
        update_order(context, rulings=tuple(others))
    return modifiers


def throw_for(context: CommandContext, unit: Unit, kind: RollKind, purpose: Value, dice: int = 3) -> Throw:
    return context.roll(f"{kind} {unit.id}", dice, 6, purpose=purpose, by=unit)


def is_thrown(question: Question, unit: Unit, kind: RollKind) -> bool:
    """Whether a waiting procedure has already had such a roll."""
    return any(reply.label.startswith(f"{kind} {unit.id} ") for reply in question.replies)


def success_roll(context: CommandContext, unit: Unit, kind: RollKind, score: Score) -> tuple[Verdict, Roll]:
    score = score.plus(clear_rulings(context, unit, kind))
    throw = throw_for(context, unit, kind, score.label)
    verdict = judge(throw.total, score.total)
    return verdict, Roll(
        throw=throw,
        purpose=score.label,
        unit=unit.mention,
        marks=("hit" if verdict in PASSES else "miss",) * 3,
        outcome=VERDICTS[verdict],
        base=score.base,
        modifiers=score.modifiers,
        target=score.total,
        detail=score.capped and Secret(unit.id, score.capped),
        chance=float(chance_of(score.total)),
    )


def watchers(state: State, unit: Unit) -> list[str]:
    """The audience for a deed that names someone else, who would otherwise hear of it without seeing it."""
    return [each for each in viewpoints(state) if KnownState(state, each).sees(unit.id)]


def awaited(state: State) -> set[str]:
    """The units that wait for an answer to one of this ruleset's questions."""
    kinds = {each.kind for each in state.ruleset.procedures}
    return {each for asked in state.all(Question).values() if asked.procedure in kinds for each in asked.participants}
