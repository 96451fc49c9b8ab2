"""How a command changes the ground that each side has explored."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from skirmish.geometry.cell_masks import cells_within
from skirmish.geometry.grid import Grid
from skirmish.geometry.rooms import ON_A_WALL_M
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.explored import Explored, explored_id
from skirmish.rules.records.forces import Side
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import ExploredGround, explored_by, explorers, stored
from skirmish.rules.visibility.ground_in_sight import GroundInSight, looked_earlier, looks_along, looks_of
from skirmish.rules.visibility.known_state import Glimpses, KnownState, places_freely


def with_ground_explored(before: State, state: State, glimpses: Glimpses) -> State:
    """The state once each side has looked round, from where its units stand and along the ways they came.

    Until the start the GM is still drawing and placing, so what a side sees then it knows only while it sees it.
    """
    if not (explorers(state) or state.all(Explored)):
        return state
    earlier = {side: looked_earlier(before, state, side) for side in explorers(state)}
    is_provisional = state.turn.phase == "deployment"
    blind = [side for side in explorers(state) if places_freely(state, side)]
    outdated = (each for each in state.all(Explored).values() if each.provisional and each.viewpoint not in blind)
    state = state.changed(Change(each, None) for each in outdated).having(*_for_new_sides(before, state))
    for side in explorers(state):
        looks = set() if side in blind else looks_of(state, side, earlier[side].settled)
        walks = glimpses[side].walks if side in glimpses and side not in blind else ()
        sight = GroundInSight(KnownState(state, side), explored_by(state, side), earlier[side])
        for level, cells in sight.found(looks, looks_along(state, side, walks) - looks).items():
            record = stored(state, side, level, provisional=is_provisional)
            state = state.having(record.with_cells(record.cells(state.field.grid) | cells))
    return state


def has_uncovered(before: State, state: State, side: str) -> bool:
    changes = state.changes_since(before, Explored)
    return any(isinstance(each.after, Explored) and each.after.viewpoint == side for each in changes)


def within_what_is_known(then: KnownState, now: ExploredGround, battle: Battle) -> State:
    """An earlier state, less the ground that its viewpoint has since lost: by an undo, a setting or the GM's brush."""
    state, was = then.state, then.state.battle
    masked = replace(
        was,
        unexplored=was.unexplored or battle.unexplored,
        interiors_unexplored=was.interiors_unexplored or battle.interiors_unexplored,
    )
    if was.grid != battle.grid:
        return state.having(masked)
    whose = then.side or then.viewpoint
    lost = (Change(each, None) for each in state.all(Explored).values() if each.viewpoint == whose and each.provisional)
    kept = (
        stored(state, whose, level).with_cells(
            now.cells(level) & (then.explored.cells(level) if then.explored else True)
        )
        for level in state.field.obstacles.levels
    )
    return state.changed(lost).having(masked, *kept)


def regridded(state: State, grid: Grid) -> Iterator[Explored]:
    """The records for another grid: its cells whose centres lie in the ground that was explored."""
    old = state.battle.grid
    for record in state.all(Explored).values() if grid != old else ():
        cells = record.cells(old)
        if (type(old), old.cell_m) == (type(grid), grid.cell_m):
            yield record.with_cells(cells[: grid.rows, : grid.cols])
        else:
            area = shapely.union_all(list(state.field.rooms.areas(cells, record.level).values()))
            yield record.with_cells(cells_within(grid, area.buffer(-ON_A_WALL_M, join_style="mitre")))


def _for_new_sides(before: State, state: State) -> Iterator[Explored]:
    """A side that joins late is given what has been revealed to all."""
    for side in state.all(Side).keys() - before.all(Side).keys():
        for each in state.all(Explored).values():
            if each.viewpoint == SPECTATORS:
                yield replace(each, id=explored_id(side, each.level), viewpoint=side)
