"""The GM moves several units at once. They keep their places in the group as far as the ground allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions, Route
from skirmish.rules.commands.moves import PLACED, Move, movable_unit
from skirmish.rules.engine.command import Col, Command, Level, Row
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Refs
from skirmish.rules.engine.party import followers_of
from skirmish.rules.engine.placement import put_at
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.planning import OVERSHOOT_CELLS, move_conditions, paths_of, stop_clear
from skirmish.rules.movement.room import destination, require_footing
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.words import Listing, _

MAX_TOGETHER = 50
# A unit whose place in the group lies further than this from the cell that was picked, on foot, closes up.
SPREAD_CELLS = 12


@dataclass(frozen=True, kw_only=True)
class Together(Command):
    """The base of the commands that send several units to a cell. The one nearest to their middle goes onto it."""

    units: Annotated[tuple[str, ...], Refs(_("Units"))]
    col: Col
    row: Row
    level: Level = None

    def check(self, context: CommandContext) -> None:
        if len(self.units) > MAX_TOGETHER:
            raise Refusal("limit", _("At most %(limit)s units move together.", limit=MAX_TOGETHER))
        require_footing(context.state, self._goal(context))

    def movers(self, context: CommandContext) -> list[Unit]:
        """A unit that travels with another goes where that one goes."""
        units = [context.own_unit(each) for each in self.units or ("",)]
        if gone := next((unit for unit in units if unit.fate), None):
            raise Refusal("gone", _("%(unit)s has left the battle.", unit=gone.mention))
        return [unit for unit in units if not unit.carrier] or units

    def aims(self, context: CommandContext) -> Iterator[tuple[Unit, Position]]:
        """Each unit with a free place for it, found when its turn comes. The foremost go first, to clear the way."""
        state, goal, units = context.state, self._goal(context), self.movers(context)
        grid = state.battle.grid
        middle = sum(complex(*grid.centre(unit.position)) for unit in units) / len(units)
        pivot = min((complex(*grid.centre(unit.position)) for unit in units), key=lambda each: abs(each - middle))
        shift = complex(*grid.centre(goal)) - pivot
        near = state.field.paths.reach(goal, MoveConditions(sealed=state.shut), SPREAD_CELLS * grid.cell_m)
        for unit in sorted(units, key=lambda each: -(complex(*grid.centre(each.position)) * shift.conjugate()).real):
            point = complex(*grid.centre(unit.position)) + shift
            cell = grid.cell_at((point.real, point.imag)).on(goal.level)
            is_beside = cell in near and near[cell] <= 1.5 * grid.distance_m(cell, goal) + grid.cell_m
            if place := context.state.free_near(cell if is_beside else goal, unit.size, ignoring=unit.id):
                yield context.state.units[unit.id], place

    def _goal(self, context: CommandContext) -> Position:
        return destination(context.state, self.col, self.row, self.level, self.movers(context)[0].level)


@dataclass(frozen=True, kw_only=True)
class PlaceTogether(Together):
    """Sets them down, whatever the turn, the walls or the limit."""

    verb = "place-together"

    def run(self, context: CommandContext) -> None:
        for unit, place in self.aims(context):
            put_at(context, unit, place)
            if context.state.turn.phase != "deployment":
                context.tell(PLACED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class MoveTogether(PlaceTogether):
    """Each walks as far towards its place as its movement allows. Before the start they are set down."""

    verb = "move-together"

    def check(self, context: CommandContext) -> None:
        super().check(context)
        for unit in self.movers(context):
            movable_unit(context, unit.id)

    def run(self, context: CommandContext) -> None:
        if context.state.turn.phase == "deployment":
            super().run(context)
            return
        before, short = context.state, []
        # Those who follow one of the others come after him, and stay in his party.
        following = {each.id for leader in self.movers(context) for each in followers_of(before, leader)}
        for unit, place in self.aims(context):
            if unit.id not in following and not _walk_towards(context, unit, place):
                short.append(unit.mention)
        if context.state is before:
            raise Refusal("no-way", _("None of them can get any nearer."))
        if short and not context.notice:
            context.notice = _("Not all the way: %(units)s.", units=Listing(tuple(short)))


def _walk_towards(context: CommandContext, unit: Unit, place: Position) -> bool:
    """Says whether it got there. One that an earlier move has cost its turn stays."""
    route = _way_towards(context.state, unit, place)
    if route.steps:
        move = Move(unit=unit.id, col=route.end.col, row=route.end.row, level=route.end.level)
        try:
            move.check(context)
        except Refusal:
            return False
        move.run(context)
    return context.state.units[unit.id].position == place


def _way_towards(state: State, unit: Unit, place: Position) -> Route:
    left_m = float("inf") if state.explores(unit) else move_left_m(state, unit)
    horizon_m = state.battle.grid.distance_m(unit.position, place) + OVERSHOOT_CELLS * state.battle.cell_m
    route = paths_of(state, unit).route(unit.position, [place], move_conditions(state, unit), horizon_m)
    steps = route.steps if route else ()
    affordable = sum(so_far <= left_m + TOLERANCE_M for so_far in accumulate(step.cost_m for step in steps))
    return stop_clear(state, unit, Route(unit.position, steps[:affordable]))


COMMANDS = (MoveTogether, PlaceTogether)
