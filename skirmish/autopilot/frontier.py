"""The way to the nearest unexplored ground, for a side that does not know the whole map."""

from typing import NamedTuple

from skirmish.autopilot.situation import Situation
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.movement.steps import Step
from skirmish.rules.movement.planning import move_conditions, stops, ways

# The edge of the known is seldom far, so the search is widened only when it must be.
SEARCHES_CELLS = (15, 60, 240, 2_000)


class Frontier(NamedTuple):
    """A route to the edge of explored ground, and the closed doors that lead on from its end."""

    route: Route
    doors: tuple[str, ...]


def nearest_frontier(situation: Situation, goal: Position | None = None) -> Frontier | None:
    """It leans towards a goal, or else towards an enemy in sight that there is no known way to."""
    state, unit, known = situation.state, situation.unit, situation.known
    if known.explored is None:
        return None
    conditions, body, grid = move_conditions(state, unit), state.bodies(unit), state.field.grid

    def step_beyond(place: Position) -> Step | None:
        steps = (step for cell in body.cells(place) for step in known.field.steps.leaving(cell))
        usable = (step for step in steps if not known.has_explored(step.to) and conditions.price(step) is not None)
        # Where it stands it has already seen all that no door hides.
        return next((step for step in usable if place != unit.position or conditions.closed & {*step.doors}), None)

    for cells in SEARCHES_CELLS:
        reach = ways(state, unit, cells * grid.cell_m)
        costs = stops(state, unit, reach)
        if towards := goal or next((foe.position for foe in situation.foes), None):
            costs = {place: cost + grid.distance_m(place, towards) for place, cost in costs.items()}
        for place in sorted(costs, key=lambda each: (round(costs[each], 6), each)):
            if step := step_beyond(place):
                return Frontier(reach.route_to(place), tuple(sorted(conditions.closed.intersection(step.doors))))
    return None
