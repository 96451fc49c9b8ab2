"""Where new stairs lead, and whether stairs can stand where they are put."""

from dataclasses import replace

from skirmish.geometry.grid import Grid
from skirmish.geometry.levels import from_the_bottom
from skirmish.geometry.shapes import Point
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.floor_index import FloorIndex
from skirmish.rules.records.plan import Stairs
from skirmish.rules.records.plan_layout import flight_of
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Phrase, _

NOWHERE = {
    "no-floor": _("These stairs would lead nowhere: level “%(level)s” has no floor there."),
    "no-footing": _("These stairs would lead nowhere: nobody can stand there on level “%(level)s”."),
    "wall": _("These stairs would lead nowhere: a wall is in their way on level “%(level)s”."),
}


def next_level(state: State, point: Point, level: int, *, down: bool) -> int:
    """The next level up at a point, or else the next one down."""
    grid = state.battle.grid
    there = from_the_bottom([level, *FloorIndex(state).levels_at(grid.centre(grid.cell_at(point)))])
    lower, higher = there[: there.index(level)], there[there.index(level) + 1 :]
    if higher and not down:
        return higher[0]
    if lower:
        return lower[-1]
    if down:
        raise Refusal("no-floor", _("These stairs would lead nowhere: there is no floor below that cell."))
    raise Refusal("no-floor", _("These stairs would lead nowhere: there is no floor above or below that cell."))


def on_cells(stairs: Stairs, grid: Grid) -> Stairs:
    """The stairs with only their ends, each on a cell's centre."""
    centres = dict.fromkeys(map(grid.centre, stairs.ends(grid)))
    return replace(stairs, points=tuple((round(x, 6), round(y, 6)) for x, y in centres))


def require_usable(state: State, stairs: Stairs) -> None:
    grid = state.battle.grid
    match state.field.fault_in(flight_of(stairs, grid)):
        case "same-level", _end:
            raise Refusal("same-level", _("Stairs join two different levels."), "to_level")
        case "off-map", _end:
            raise Refusal("off-map", _("That is off the map."))
        case kind, end:
            raise Refusal(kind, Phrase(NOWHERE[kind].text, {"level": level_name(end.level)}))
    ends = {*stairs.ends(grid)}
    if any(each.id != stairs.id and {*each.ends(grid)} == ends for each in state.all(Stairs).values()):
        raise Refusal("overlap", _("There are already stairs there."))
