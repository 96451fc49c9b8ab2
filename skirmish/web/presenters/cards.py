"""The card of the unit a viewer has picked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from skirmish.rules.choices import Choices
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.forces import FATES
from skirmish.rules.memory import Option
from skirmish.rules.offers import Offer
from skirmish.rules.perspective import Perspective
from skirmish.rules.words import Listing
from skirmish.web.presenters.overlays import reach_outlines


def unit_card(
    perspective: Perspective, choices: Choices, unit_id: str, seats: Sequence[tuple[str, Option]]
) -> dict[str, object]:
    """`seats` are all the battle's, each with its side."""
    unit = perspective.units.get(unit_id) or perspective.departed.get(unit_id)
    if unit is None:
        return {
            "marker": next((each for each in perspective.markers if each.unit == unit_id), None),
            "role": choices.actor.role,
        }
    by_target: dict[str, list[Offer]] = defaultdict(list)
    for offer in choices.unit_offers(unit.id):
        by_target[offer.target].append(offer)
    # Enemies before friends, and of each the nearest first.
    targets = sorted(
        (perspective.units[each] for each in by_target if each),
        key=lambda target: (target.side == unit.side, math.dist(target.centre, unit.centre)),
    )
    return {
        "unit": unit,
        "fate": FATES[unit.fate],
        "sheet_template": f"rulesets/{perspective.setting.ruleset}/sheet.html",
        "is_in_play": perspective.progress.phase == "play",
        "can_move": choices.why_not_move(unit.id) is None,
        "reach": reach_outlines(
            perspective.setting.grid,
            choices.reach(unit.id).keys(),
            (each.position for each in perspective.units.values()),
        ),
        "contacts": Listing(choices.contacts(unit.id)),
        "offers": _due_first(by_target[""]),
        "targets": [(target, by_target[target.id]) for target in targets],
        "rare_offers": list(choices.rare_unit_offers(unit.id, [seat for side, seat in seats if side == unit.side.id])),
    }


def _due_first(offers: list[Offer]) -> list[Offer]:
    """Ending the turn gives up an action that is due, so it comes second to one and loses its emphasis."""
    due = [each for each in offers if each.primary and not each.refusal and each.verb != EndTurn.verb]
    return [*due, *(replace(each, primary=False) for each in offers if each not in due)] if due else offers
