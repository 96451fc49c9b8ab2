"""What men bring with them from one squad to another: their part in the round, and the rolls they still owe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from skirmish.api import CommandContext, Procedure, Question, Unit, interrupt
from skirmish.rulesets.monastyr.commands.melee import DealWounds, Melee
from skirmish.rulesets.monastyr.commands.morale import ComposureTest, RallyTest
from skirmish.rulesets.monastyr.order import order_of, schedule, update_order
from skirmish.rulesets.monastyr.sheet import on_field

T = TypeVar("T")


def inherit(context: CommandContext, heir: Unit, source: Unit) -> None:
    """Gives a squad the obligations of the men who come to it.

    Men who have had their turn get no second one, stay in the fights they still touch, and escape no test.
    """
    state, order = context.state, order_of(context.state)

    def extended(squads: tuple[str, ...]) -> tuple[str, ...]:
        return (*squads, heir.id) if source.id in squads and not order.has_had_turn(heir) else squads

    def defaulted(by_squad: dict[str, T]) -> dict[str, T]:
        return {heir.id: by_squad[source.id], **by_squad} if source.id in by_squad else by_squad

    foes = [foe for foe in on_field(state, order.foes_of(source)) if foe.id not in order.foes_of(heir)]
    update_order(
        context,
        acted=extended(order.acted),
        caught=extended(order.caught),
        pinned=extended(order.pinned),
        engagements=(*order.engagements, *((heir.id, foe.id) for foe in foes if state.in_contact(heir, foe))),
        bonuses=defaulted(order.bonuses),
        leaders=defaulted(order.leaders),
        causes=(*order.causes, *((heir.id, cause) for each, cause in order.causes if each == source.id)),
    )
    _share_tasks(context, heir.id, source.id)


def _share_tasks(context: CommandContext, heir: str, source: str) -> None:
    for question in context.state.all(Question).values():
        if heir in question.participants or source in question.participants:
            interrupt(context, question)
    due = [task.procedure(context.state) for task in order_of(context.state).tasks]
    update_order(context, tasks=())
    schedule(context, *(each for procedure in due for each in _shared(procedure, heir, source, due)))


def _shared(procedure: Procedure, heir: str, source: str, due: Sequence[Procedure]) -> Iterator[Procedure]:
    """A step as it must be for both squads. The heir takes no second step of a kind that it already has due."""
    has_own = any(each.kind == procedure.kind and heir in each.participants() for each in due)
    match procedure:
        case DealWounds(winner=winner) if winner == source:
            yield replace(procedure, winner=heir)
        case DealWounds(losers=losers) if source in losers and heir not in losers:
            yield replace(procedure, losers=(*losers, heir))
        case Melee(squads=squads) if source in squads and not has_own:
            yield replace(procedure, squads=(*squads, heir))
        case ComposureTest(squad=squad) | RallyTest(squad=squad) if squad == source and not has_own:
            yield from (procedure, replace(procedure, squad=heir))
        case _:
            yield procedure
