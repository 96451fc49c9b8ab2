"""Keeps every unit on a cell of its own where it can stand, and every ladder against its roof."""

from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.geometry.obstacles import Roof
from skirmish.geometry.shapes import Point, distance_to_segment, encloses, nearest_on
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.placement import put_at, reveal
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Building, Ladder
from skirmish.rules.records.state import State
from skirmish.rules.words import _

DISPLACED = Wording("displaced", _("%(unit)s had nowhere to stand, and is moved to the nearest free cell"))
LADDER_GONE = Wording("ladder-gone", _("A ladder no longer reaches a roof, and is deleted"))


def find_footing(before: State, context: CommandContext) -> None:
    """Moves units and ladders that have lost their place, after an edit of the plan and at the start.

    Until the start, a unit may be deployed on top of one it cannot see.
    """
    if context.state.geometry is not before.geometry:
        _lean_ladders(before, context)
        for unit in _standing(context.state):
            if not context.state.field.steps.can_stand(unit.position):
                _displace(context, unit)
    if before.turn.phase == "deployment" != context.state.turn.phase:
        _part_stacks(context)


def _standing(state: State) -> list[Unit]:
    return [unit for unit in state.fielded if not unit.carrier]


def _displace(context: CommandContext, unit: Unit) -> None:
    position = context.state.free_near(unit.position)
    if position is None:
        raise Refusal("no-room", _("That would leave %(unit)s nowhere to stand.", unit=unit.mention))
    put_at(context, unit, position)
    context.tell(DISPLACED, unit=unit)


def _part_stacks(context: CommandContext) -> None:
    """Separates units that share a cell. A hidden one, or else the GM's, keeps the cell and is revealed."""
    state = context.state
    players = {side.id for side in state.sides if side.run_by_players}
    keepers: dict[Position, Unit] = {}
    for unit in sorted(_standing(state), key=lambda unit: (not unit.hidden, unit.side in players)):
        keeper = keepers.setdefault(unit.position, unit)
        if keeper is not unit:
            reveal(context, context.state.units[keeper.id])
            _displace(context, unit)


def _lean_ladders(before: State, context: CommandContext) -> None:
    """A ladder left useless by a change to it, its building or the grid moves to the nearest wall, or is deleted."""
    state, grid = context.state, context.state.field.grid
    same_cells = (before.battle.grid_kind, before.battle.cell_m) == (state.battle.grid_kind, state.battle.cell_m)
    for _id, ladder in sorted(state.all(Ladder).items()):
        now = state.all(Building)[ladder.building]
        was = before.all(Building).get(now.id, now)
        cell = grid.cell_at(ladder.points[0])
        is_misplaced = not before.holds(ladder) and not state.field.steps.can_stand(cell)
        is_disturbed = is_misplaced or was.points != now.points or not same_cells
        if now.roofed and not (is_disturbed and grid.holds(cell)):
            continue
        is_stairs = encloses(was.points, before.all(Ladder).get(ladder.id, ladder).points[0])
        if now.roofed and (foot := _foot_for(state, ladder, now, is_stairs=is_stairs)):
            context.put(replace(ladder, points=(foot,)))
        else:
            context.drop(ladder)
            context.tell(LADDER_GONE, to=ONLY_GM)
            context.notice = context.events[-1].phrase


def _foot_for(state: State, ladder: Ladder, building: Building, *, is_stairs: bool) -> Point | None:
    """Where it is if that will do, or else by the nearest wall. Stairs stay indoors, and a ladder outside."""
    grid, foot = state.field.grid, ladder.points[0]
    roof = Roof(building.id, building.points, building.roof_height_m)
    wall = min(building.edges, key=lambda edge: distance_to_segment(foot, *edge))
    spots = [foot, *map(grid.centre, grid.around(nearest_on(foot, *wall), 2))]
    on_its_side = (spot for spot in spots if encloses(building.points, spot) == is_stairs)
    return next((spot for spot in on_its_side if state.field.steps.climbs(roof, spot)), None)
