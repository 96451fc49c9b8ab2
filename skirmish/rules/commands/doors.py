"""What a unit can do with a door beside it."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import OPEN_DOOR_COST_M, TOLERANCE_M, Route
from skirmish.geometry.shapes import distance_to_segment, side_of
from skirmish.rules.engine.command import Command, UnitId
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Ref
from skirmish.rules.engine.noise import make_noise
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Opening, OpeningState
from skirmish.rules.records.questions import Option
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Length, Phrase, _

DoorAction = Literal["open", "close", "bar", "unbar", "force"]

ARMS_REACH_CELLS = 0.75
# Where ground is unexplored, a door askew to the grid is in reach whether or not there is footing behind it.
LONG_REACH_CELLS = 1.25


@dataclass(frozen=True)
class DoorEffect:
    """One thing done to a door: the states it works on, and the state it leaves."""

    label: Phrase
    works_on: tuple[OpeningState, ...]
    leaves: OpeningState
    wording: Wording


DOOR_ACTIONS: dict[DoorAction, DoorEffect] = {
    "open": DoorEffect(_("Open the door"), ("closed",), "open", Wording("door-opened", _("%(unit)s opens a door"))),
    "close": DoorEffect(_("Close the door"), ("open",), "closed", Wording("door-closed", _("%(unit)s closes a door"))),
    "bar": DoorEffect(
        _("Bar the door"), ("open", "closed"), "barred", Wording("door-barred", _("%(unit)s bars a door"))
    ),
    "unbar": DoorEffect(
        _("Unbar the door"), ("barred",), "closed", Wording("door-unbarred", _("%(unit)s unbars a door"))
    ),
    "force": DoorEffect(
        _("Force the door"), ("locked", "barred"), "open", Wording("door-forced", _("%(unit)s forces a door"))
    ),
}
DOOR_QUESTION = "door"
DOOR_HELD = Wording("door-held", _("%(unit)s tries to force a door, and it holds"))


def doors_beside(state: State, unit: Unit) -> list[Opening]:
    known = KnownState(state, unit.side)
    reach_m = (LONG_REACH_CELLS if known.explored else ARMS_REACH_CELLS) * state.battle.cell_m
    beside = {door for cell in state.cells_of(unit) for door in _doors_at(state, known.field, cell, reach_m)}
    return [state.all(Opening)[door] for door in sorted(beside) if known.opening(door)]


def _doors_at(state: State, field: Battlefield, cell: Position, reach_m: float) -> set[str]:
    """The doors that a step from a cell passes, and those of its level within arm's reach."""
    centre = field.grid.centre(cell)
    return {door for step in field.steps.through_doors(cell) for door in step.doors} | {
        each.opening
        for each in field.obstacles.openings_near(centre, reach_m)
        if not each.is_window
        and state.host_of(state.all(Opening)[each.opening]).level == cell.level
        and distance_to_segment(centre, each.a, each.b) <= reach_m
        and field.sight.sees_opening(cell, each.opening, state.shut)
    }


@dataclass(frozen=True, kw_only=True)
class UseDoor(Command):
    """A unit opens, closes, bars, unbars or forces a door beside it."""

    verb = "use-door"
    for_players = True

    unit: UnitId
    door: Annotated[str, Ref(_("Door"))]
    deed: Annotated[DoorAction, Choice(_("Deed"), {deed: effect.label for deed, effect in DOOR_ACTIONS.items()})]

    def check(self, context: CommandContext) -> None:
        state, unit = context.state, context.moving_unit(self.unit)
        door = next((door for door in doors_beside(state, unit) if door.id == self.door), None)
        if door is None:
            raise Refusal("no-door", _("%(unit)s is not beside such a door.", unit=unit.mention))
        if not state.ruleset.abilities(unit).opens_doors:
            raise Refusal("no-hands", _("%(unit)s cannot handle doors.", unit=unit.mention))
        if door.state not in DOOR_ACTIONS[self.deed].works_on:
            raise Refusal("door-state", _("That cannot be done with the door as it is."))
        for other in context.known.units if door.state == "open" else ():
            if other.size > 1 and not other.carrier and door.id in state.bodies(other).doors_across(other.position):
                raise Refusal("occupied", _("%(unit)s is standing in the doorway.", unit=other.mention))
        if self.deed == "unbar" and door.bar_side != _side_of_door(state, unit, door):
            raise Refusal("barred", _("The bar is on the other side."))
        is_spent = not state.explores(unit) and move_left_m(state, unit) < OPEN_DOOR_COST_M - TOLERANCE_M
        if self.deed == "open" and is_spent:
            raise Refusal("too-far", _("Opening a door takes %(length)s of movement.", length=Length(OPEN_DOOR_COST_M)))

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        if not context.state.explores(unit):
            if self.deed == "open":
                context.put(unit := replace(unit, spent_m=unit.spent_m + OPEN_DOOR_COST_M))
            context.state.ruleset.moved(context, unit, Route(unit.position))
        if self.deed == "force":
            context.start(ForceDoor(unit=unit.id, door=self.door))
        else:
            _handle(context, unit, context.state.all(Opening)[self.door], self.deed)


@dataclass(frozen=True, kw_only=True)
class ForceDoor(Procedure):
    """Asks the GM whether a door gives."""

    kind = "force-door"

    unit: str
    door: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        unit, door = context.state.units[self.unit], context.state.all(Opening).get(self.door)
        if door is None or door.state not in DOOR_ACTIONS["force"].works_on:
            raise Refusal("door-state", _("That cannot be done with the door as it is."))
        prompt = _("%(unit)s tries to force a door. Does it give?", unit=unit.mention)
        options = [Option("no", _("It holds")), Option("yes", _("It gives"))]
        if context.ask(DOOR_QUESTION, prompt, options, of=None) == "yes":
            _handle(context, unit, door, "force")
        else:
            context.tell(DOOR_HELD, unit=unit)
        make_noise(context, "door", unit)


def _handle(context: CommandContext, unit: Unit, door: Opening, deed: DoorAction) -> None:
    bar_side = _side_of_door(context.state, unit, door) if deed == "bar" else 0
    context.put(replace(door, state=DOOR_ACTIONS[deed].leaves, bar_side=bar_side))
    context.tell(DOOR_ACTIONS[deed].wording, unit=unit)


def _side_of_door(state: State, unit: Unit, door: Opening) -> int:
    return 1 if side_of(state.middle_of(unit), *state.span_of(door)) > 0 else -1


COMMANDS = (UseDoor,)
