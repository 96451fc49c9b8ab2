"""Lays a grid under a draft, such that its doors can be walked through."""

import math
from collections.abc import Iterator, Set
from dataclasses import replace

import shapely

from skirmish.formats.maps.draft import Draft, check_squares
from skirmish.formats.maps.options import Options
from skirmish.geometry.grid import GROUND, Grid, Position
from skirmish.geometry.movement.steps import CLEARANCE_M, SEARCH_CELLS, Step
from skirmish.geometry.shapes import Point, Segment, between, side_of
from skirmish.rules import limits
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.plan import Floor, Opening, Shape, Thing, Wall
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import Listing, Phrase, _, ngettext


def fit_grid(draft: Draft, options: Options) -> State:
    """The draft on the smallest grid that covers it, of whatever kind the rules allow."""
    ruleset = RULESETS[options.ruleset]
    battle = Battle(name=options.name, ruleset=ruleset.key, grid_kind=options.grid_kind, cell_m=draft.cell_m)
    battle = ruleset.fit(battle)
    one, two = (replace(battle, cols=count, rows=count).grid.size_m for count in (1, 2))
    cols, rows = (
        max(2, 1 + math.ceil(round((draft.size_m[axis] - one[axis]) / (two[axis] - one[axis]), 3))) for axis in (0, 1)
    )
    check_squares(cols, rows)
    return State.of(ruleset, [replace(battle, cols=cols, rows=rows), *draft.things])


def way_through(state: State, door: Opening) -> tuple[Position, Step] | None:
    """A step that leads from one side of a door to the other, after the cell that it starts from."""
    grid, steps, (a, b) = state.field.grid, state.field.steps, state.span_of(door)
    near = grid.around(between(a, b, 0.5), SEARCH_CELLS + math.ceil(door.width_m / 2 / grid.cell_m))
    for cell in (each.on(state.host_of(door).level) for each in near):
        if side_of(grid.centre(cell), a, b) > 0 and steps.can_stand(cell):
            for step in steps.through_doors(cell):
                if door.id in step.doors and side_of(grid.centre(step.to), a, b) < 0:
                    return cell, step
    return None


def blocked_doors(state: State, passable: Set[str]) -> list[Opening]:
    """The doors that cannot be walked through. Secret ones are judged as they will be once found."""
    doors = [each for each in state.all(Opening).values() if each.kind == "door" and each.id not in passable]
    state = state.having(*(replace(door, state="closed") for door in doors if door.state == "secret"))
    return [door for door in doors if way_through(state, door) is None]


def made_passable(draft: Draft, options: Options) -> tuple[Draft, State]:
    """The variant of a draft with the fewest blocked doors, and its state.

    A door on the map's edge needs a margin to lead to, and one into a closet needs smaller cells.
    """
    tried: list[tuple[list[Opening], Draft, State]] = []
    for each in _variants(draft):
        if tried and (each.cell_m < limits.CELL_M.low or max(each.size_cells) > 0.75 * limits.MAP_CELLS):
            continue
        each = _sealed(each, fit_grid(each, options).battle.grid)
        state = fit_grid(each, options)
        tried.append((blocked_doors(state, each.passable), each, state))
        if not tried[-1][0]:
            break
    blocked, best, state = min(tried, key=lambda attempt: len(attempt[0]))
    return (
        replace(best, warnings=[*best.warnings, _blocked_doors_warning(state, blocked)]) if blocked else best
    ), state


def _variants(draft: Draft) -> Iterator[Draft]:
    """Variants of a draft, the least changed first."""
    yield draft
    draft = replace(draft, passable=frozenset())
    yield (widened := _widened(draft))
    yield _halved(draft)
    yield _halved(widened)


def _sealed(draft: Draft, grid: Grid) -> Draft:
    """The draft with its rock and walls carried on to the grid's edge.

    The grid may overhang the map, and units could otherwise walk round them.
    """
    sealed = replace(draft, things=list(draft.things))
    if draft.in_rock:
        overhang = shapely.box(0, 0, *grid.size_m).difference(shapely.box(0, 0, *draft.size_m))
        sealed.add_terrain("impassable", overhang)
    for stub in sorted(set(_wall_stubs(draft, grid))):
        sealed.add(Wall, points=stub)
    return sealed


def _wall_stubs(draft: Draft, grid: Grid) -> Iterator[Segment]:
    """From each end of a wall that runs off the picture, straight out to the grid's edge."""
    if draft.picture_m is None:
        return
    left, top, width, height = draft.picture_m
    right, bottom = (round(each, 3) for each in grid.size_m)
    for axis, rim, edge in (0, left, 0.0), (1, top, 0.0), (0, left + width, right), (1, top + height, bottom):
        for wall in (each for each in draft.all(Wall) if each.level == GROUND):
            for end, before in (wall.points[0], wall.points[1]), (wall.points[-1], wall.points[-2]):
                if abs(end[axis] - rim) < CLEARANCE_M < min(abs(before[axis] - rim), abs(edge - rim)):
                    yield end, ((edge, end[1]) if axis == 0 else (end[0], edge))


def _widened(draft: Draft) -> Draft:
    margin = draft.cell_m * math.ceil(1.5 / draft.cell_m)

    def moved(point: Point) -> Point:
        return round(point[0] + margin, 3), round(point[1] + margin, 3)

    def carried(thing: Thing) -> Thing:
        if isinstance(thing, Floor) and thing.picture:
            x_m, y_m = moved((thing.picture.x_m, thing.picture.y_m))
            thing = replace(thing, picture=replace(thing.picture, x_m=x_m, y_m=y_m))
        return replace(thing, points=tuple(map(moved, thing.points))) if isinstance(thing, Shape) else thing

    return replace(
        draft,
        size_m=(draft.size_m[0] + 2 * margin, draft.size_m[1] + 2 * margin),
        picture_m=draft.picture_m and (*moved(draft.picture_m[:2]), *draft.picture_m[2:]),
        things=[carried(thing) for thing in draft.things],
        captions=[replace(caption, point=moved(caption.point)) for caption in draft.captions],
        zones=draft.zones and (tuple(map(moved, draft.zones[0])), tuple(map(moved, draft.zones[1]))),
        entrance=draft.entrance and moved(draft.entrance),
        focus=draft.focus and moved(draft.focus),
        unfit=shapely.transform(draft.unfit, lambda points: points + margin),
        warnings=[
            *draft.warnings,
            _("A margin was added round the map, so that the doors at its edge lead somewhere."),
        ],
    )


def _halved(draft: Draft) -> Draft:
    note = _("Cells are half a square wide, so that there is room to stand behind every door.")
    return replace(draft, cell_m=draft.cell_m / 2, warnings=[*draft.warnings, note])


def _blocked_doors_warning(state: State, blocked: list[Opening]) -> Phrase:
    cells = (state.battle.grid.cell_at(between(*state.span_of(door), 0.5)) for door in blocked[:5])
    return ngettext(
        "%(count)s door has no room to stand on one side, near column and row %(cells)s.",
        "%(count)s doors have no room to stand on one side, near columns and rows %(cells)s.",
        len(blocked),
        cells=Listing(tuple(f"({cell.col}, {cell.row})" for cell in cells)),
    )
