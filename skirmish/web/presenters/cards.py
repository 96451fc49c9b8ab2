"""The card of the unit a viewer has picked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.action import Action
from skirmish.rules.records.forces import FATES
from skirmish.rules.records.questions import Option
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import Listing
from skirmish.web.presenters.overlays import reach_outlines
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
    return {
        "unit": unit,
        "is_own": seat_actions.runs(unit.id),
        "fate": FATES[unit.fate],
        "sheet_template": f"rulesets/{perspective.setting.ruleset}/sheet.html",
        "is_in_play": perspective.progress.phase == "play",
        "can_move": seat_actions.why_not_move(unit.id) is None,
        "reach": reach_outlines(
            perspective.setting.grid, stops.keys(), (each.position for each in perspective.units.values())
        ),
        "ways": ways and ways_json(ways, stops, unit.move_left_m or 0),
        "contacts": Listing(seat_actions.contacts(unit.id)),
        "actions": [each for each in actions if each.verb != EndTurn.verb],
        "ending": [each for each in actions if each.verb == EndTurn.verb],
        "targets": [(target, by_target[target.id]) for target in targets],
        "rare_actions": list(
            seat_actions.rare_unit_actions(unit.id, [seat for side, seat in seats if side == unit.side.id])
        ),
    }


def _due_first(actions: list[Action]) -> list[Action]:
    """The actions with those that are due first.

    Ending the turn gives up an action that is due, so it comes second to one and loses its emphasis.
    """
    due = [each for each in actions if each.primary and not each.refusal and each.verb != EndTurn.verb]
    return [*due, *(replace(each, primary=False) for each in actions if each not in due)] if due else actions
