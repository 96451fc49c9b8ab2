"""The card of the unit a viewer has picked."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import from_the_bottom
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.engine.action import Action
from skirmish.rules.records.forces import FATES
from skirmish.rules.records.questions import Option
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenUnit
from skirmish.rules.words import Listing, Phrase
from skirmish.web.presenters.overlays import reach_outlines
from skirmish.web.presenters.plan_views import stairs_ends
from skirmish.web.presenters.ways import ways_json


def unit_card(
    perspective: Perspective, seat_actions: SeatActions, unit_id: str, seats: Sequence[tuple[str, Option]]
) -> dict[str, object]:
    """The context of a unit's card, or of its marker's. `seats` are all the battle's, each with its side."""
    unit = perspective.units.get(unit_id) or perspective.departed.get(unit_id)
    if unit is None:
        return {
            "marker": next((each for each in perspective.markers if each.unit == unit_id), None),
            "role": seat_actions.actor.role,
        }
    by_target: dict[str, list[Action]] = defaultdict(list)
    for action in seat_actions.unit_actions(unit.id):
        by_target[action.target].append(action)
    # Enemies before friends, and of each the nearest first.
    targets = sorted(
        (perspective.units[each] for each in by_target if each),
        key=lambda target: (target.side == unit.side, math.dist(target.centre, unit.centre)),
    )
    actions = _due_first(by_target[""])
    ways = seat_actions.ways(unit.id)
    stops = seat_actions.stops(unit.id, ways) if ways else {}
    grid = perspective.setting.grid
    covered = stops.keys() if unit.size == 1 else {cell for stop in stops for cell in grid.body(stop, unit.size)}
    # An outline would look like a limit, and a unit that is exploring has none.
    explores = seat_actions.explores(unit.id)
    reach = reach_outlines(grid, set() if explores else covered, (each.position for each in perspective.units.values()))
    return {
        "unit": unit,
        "level_name": level_name(unit.position.level) if perspective.plan.floors and not unit.fate else None,
        "stairs": _stairs_in_reach(perspective, unit, stops),
        "is_own": seat_actions.runs(unit.id),
        "fate": FATES[unit.fate],
        "sheet_template": f"rulesets/{perspective.setting.ruleset}/sheet.html",
        "is_in_play": perspective.progress.phase == "play",
        "explores": explores,
        "can_move": seat_actions.why_not_move(unit.id) is None,
        "reach": reach,
        "storey_reach": {level: rings for level, rings in reach.items() if level not in (GROUND, ROOF)},
        "ways": ways and ways_json(ways, stops, None if explores else unit.move_left_m or 0),
        "contacts": Listing(seat_actions.contacts(unit.id)),
        "actions": [each for each in actions if not each.ends_turn],
        "ending": _last_emphasised([each for each in actions if each.ends_turn]),
        "shares_turn": seat_actions.actor.is_gm and unit.is_acting and seat_actions.can_move_together,
        "targets": [(target, by_target[target.id]) for target in targets],
        "rare_actions": list(
            seat_actions.rare_unit_actions(unit.id, [seat for side, seat in seats if side == unit.side.id])
        ),
    }


def _stairs_in_reach(
    perspective: Perspective, unit: SeenUnit, stops: Mapping[Position, float]
) -> list[tuple[Phrase, Position]]:
    """For each level that stairs from the unit's own lead to, their name and the cheapest stop at their other end."""
    grid, level = perspective.setting.grid, unit.position.level
    choices = [
        (stops[stop], stop, end.title)
        for end in stairs_ends(each for each in perspective.plan.stairs if level in (each.level, each.to_level))
        if end.level == level
        for stop in grid.anchors_over(grid.cell_at(end.other.point).on(end.other.level), unit.size)
        if stop in stops
    ]
    # The cheaper come later, and overwrite the dearer.
    cheapest = {stop.level: (title, stop) for _cost, stop, title in sorted(choices, key=itemgetter(0, 1), reverse=True)}
    return [cheapest[each] for each in reversed(from_the_bottom(cheapest))]


def _last_emphasised(actions: list[Action]) -> list[Action]:
    return [*(replace(each, primary=False) for each in actions[:-1]), *actions[-1:]]


def _due_first(actions: list[Action]) -> list[Action]:
    """The actions with those that are due first.

    Ending the turn gives up an action that is due, so it comes second to one and loses its emphasis.
    """
    due = [each for each in actions if each.primary and not each.refusal and not each.ends_turn]
    return [*due, *(replace(each, primary=False) for each in actions if each not in due)] if due else actions
