"""Adding floors to a building, and taking them away."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skirmish.geometry import levels
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.shapes import Points
from skirmish.rules.commands.belongings import with_belongings
from skirmish.rules.commands.plan_checks import attached_to, erase
from skirmish.rules.commands.riders import move_places
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.floor_index import (
    LEAST_AREA_M2,
    FloorIndex,
    Storey,
    building_of,
    shared_area_m2,
    towards_ground,
)
from skirmish.rules.records.plan import Building, Floor, Shape, Stairs, Thing
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import _

LOWEST_STOREY_M = 2.5


def storey_height_m(house_m: float, storeys: int) -> float:
    """An even share of the house's height, unless that is too low to be what was meant."""
    return house_m / storeys if storeys == 1 or house_m / storeys >= LOWEST_STOREY_M else Floor.height_m


def counts(floors: Iterable[Floor]) -> tuple[int, int]:
    """The storeys and the cellars of a building with these floors."""
    upstairs = [levels.is_upstairs(floor.level) for floor in floors]
    return 1 + upstairs.count(True), upstairs.count(False)


def built_on(context: CommandContext, base: Storey, level: int) -> list[Storey]:
    """A storey, and then a new floor of its outline on the next level. A new top floor takes over the roof."""
    floor = Floor(id=context.chance.new_id(), building=building_of(base), level=level, points=base.points)
    return (
        [base, floor] if levels.is_cellar(level) else [replace(base, roofed=True), replace(floor, roofed=base.roofed)]
    )


def extended(context: CommandContext, stack: dict[int, Storey], storeys: int, cellars: int) -> list[Storey]:
    """A building's storeys, with new ones where it has fewer than these."""
    grown = dict(stack)
    for level in (*range(levels.FIRST_FLOOR, storeys + 1), *range(-1, -cellars - 1, -1)):
        if level not in grown:
            grown |= {each.level: each for each in built_on(context, grown[towards_ground(level)], level)}
    return list(grown.values())


def set_floor_counts(context: CommandContext, building: Building, storeys: int, cellars: int) -> list[Storey]:
    """Deletes the floors beyond these numbers, and returns the storeys to be added or changed to reach them."""
    floors = FloorIndex(context.state).floors_of(building.id)
    remove_floors(context, [each for each in floors if not -cellars <= each.level <= storeys])
    stack = FloorIndex(context.state).stack(building.id)
    return [each for each in extended(context, stack, storeys, cellars) if not context.state.holds(each)]


def storey_to_draw_on(state: State, outline: Points, level: int) -> Storey:
    """The floor that an outline on a level redraws, or else the storey that a new one is built on."""
    if level == ROOF:
        raise Refusal("no-floor", _("A building cannot stand on a roof. Give the one below more storeys."), "level")
    index, inner = FloorIndex(state), towards_ground(level)
    for wanted in (level, inner):
        best = max(index.meeting(outline, wanted), key=lambda each: shared_area_m2(outline, each.points), default=None)
        if best and shared_area_m2(outline, best.points) >= LEAST_AREA_M2:
            return index.stack(building_of(best)).get(level, best)
    if inner == GROUND or not index.meeting(outline, GROUND):
        raise Refusal("no-building", _("There is no building there. Draw it on the ground first."))
    raise Refusal("no-floor", _("That would skip a level. Draw “%(level)s” there first.", level=level_name(inner)))


def remove_floors(context: CommandContext, floors: Iterable[Floor]) -> None:
    """Deletes floors with what is on them. Those beyond them close the gap."""
    for floor in sorted(floors, key=lambda floor: (-abs(floor.level), floor.id)):
        state = context.state
        outer = [each for each in FloorIndex(state).floors_of(floor.building) if _is_beyond(each.level, floor)]
        erase(context, _lost_with(state, floor))
        if outer:
            _close_gap(context, floor, outer)


def _lost_with(state: State, floor: Floor) -> list[Thing]:
    """Stairs, and what is on the roof, may still have a place once the floor has gone."""
    shapes = (each for each in with_belongings(state, [floor]) if isinstance(each, Shape))
    lost = [each for each in shapes if each.level == floor.level and not isinstance(each, Stairs)]
    return [*lost, *attached_to(state, lost)]


def _is_beyond(level: int, floor: Floor) -> bool:
    return level < floor.level if levels.is_cellar(floor.level) else level > floor.level


def _close_gap(context: CommandContext, gone: Floor, outer: list[Floor]) -> None:
    state, index = context.state, FloorIndex(context.state)
    context.put(*_one_level_in(with_belongings(state, outer), gone))

    def closed_up(cell: Position) -> Position:
        is_outer = cell.level != ROOF and index.at(state.battle.grid.centre(cell), cell.level) in outer
        return cell.on(towards_ground(cell.level)) if is_outer else cell

    context.put(*(unit.at(closed_up(unit.position)) for unit in state.fielded))
    move_places(context, closed_up)


def _one_level_in(things: Iterable[Thing], gone: Floor) -> Iterator[Shape]:
    def closed_up(level: int) -> int:
        return towards_ground(level) if _is_beyond(level, gone) else level

    for thing in things:
        if isinstance(thing, Stairs):
            yield replace(thing, level=closed_up(thing.level), to_level=closed_up(thing.to_level))
        elif isinstance(thing, Shape):
            yield replace(thing, level=closed_up(thing.level))
