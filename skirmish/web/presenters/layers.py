"""The table's layers: those shared by everyone with one viewpoint, and those of one seat."""

from typing import Any

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.commands.setup import DAYLIGHTS
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.aims import aims_section
from skirmish.web.presenters.areas import areas_section
from skirmish.web.presenters.effects import effect_sections
from skirmish.web.presenters.levels import levels_section
from skirmish.web.presenters.night import night_sections
from skirmish.web.presenters.plan import plan_sections
from skirmish.web.presenters.queue import queue_section
from skirmish.web.presenters.strength import strength_layers
from skirmish.web.presenters.tiles import tile_sections
from skirmish.web.presenters.tokens import token_sections
from skirmish.web.presenters.unexplored import unexplored_sections
from skirmish.web.rendering.frames import Layer, Part, Section

# The id and the name of each seat.
Players = tuple[tuple[str, str], ...]


def status(perspective: Perspective) -> dict[str, object]:
    """What the stylesheets need to know of the whole battle. It becomes the `data-` attributes of the page's body."""
    plan = perspective.plan
    return {
        "phase": perspective.progress.phase,
        "has_units": bool(perspective.units),
        "has_roofs": any(building.roofed for building in plan.buildings) or bool(plan.floors or plan.fragments),
        "has_picture": bool(perspective.setting.picture),
    }


def shared_layers(battle_id: str, perspective: Perspective) -> list[Layer[Any] | Section]:
    setting, progress = perspective.setting, perspective.progress
    heading = {"name": setting.name, "progress": progress, "measure": setting.measure, "status": status(perspective)}
    panel = {"panel": perspective.panel, "sides": perspective.sides, "measure": setting.measure}
    return [
        Layer("heading", [Part("heading-text", "table/bar/heading.html", heading)]),
        *strength_layers(battle_id, perspective),
        *plan_sections(battle_id, perspective),
        *unexplored_sections(perspective),
        *tile_sections(battle_id, perspective),
        *night_sections(perspective),
        areas_section(perspective),
        aims_section(perspective),
        *effect_sections(perspective),
        *token_sections(battle_id, perspective),
        levels_section(perspective),
        queue_section(battle_id, perspective),
        Layer("panel", [Part("ruleset-panel", f"rulesets/{setting.ruleset}/panel.html", panel)]),
    ]


def _viewing(perspective: Perspective) -> Layer[Part]:
    """The GM's choice of the time of day, and of whose view to take."""
    data = {"daylights": DAYLIGHTS, "daylight": perspective.light.daylight, "sides": list(perspective.sides.values())}
    return Layer("viewing", [Part("viewing-choices", "table/bar/viewing.html", data)])


def seat_layers(perspective: Perspective, seat_actions: SeatActions, players: Players = ()) -> list[Layer[Any]]:
    progress, measure = perspective.progress, perspective.setting.measure
    call = {
        "progress": progress,
        "role": seat_actions.actor.role,
        "is_paused": seat_actions.actor.is_paused,
        "side": perspective.sides.get(seat_actions.actor.side),
        "acting": [perspective.units[each].name for each in progress.acting],
        "acting_sides": sorted({perspective.units[each].side.name for each in progress.acting}),
        "call": seat_actions.waiting_for,
        "to_act": seat_actions.to_act,
        "movable": seat_actions.movable,
        "is_asked": any(not (asked.for_side and seat_actions.actor.is_gm) for asked in seat_actions.questions),
        "waiting_for": [perspective.sides.get(each) for each in progress.waiting_for],
    }
    questions = [
        Part(
            f"question-{asked.id}",
            "table/panel/question.html",
            {
                "asked": asked,
                "is_gm": seat_actions.actor.is_gm,
                "side": perspective.sides.get(asked.for_side),
                "measure": measure,
            },
        )
        for asked in seat_actions.questions
    ]
    actions = {"actions": list(seat_actions.general_actions()), "measure": measure}
    listeners = [
        side for side in perspective.sides.values() if seat_actions.actor.is_gm or side.id == seat_actions.actor.side
    ]
    actor = seat_actions.actor
    is_in_the_dark = actor.role == "spectator" and perspective.spectators_lack_ground
    notes = [Part("no-ground", "table/no_ground.html", {})] if is_in_the_dark else []
    audiences = {"sides": listeners, "players": () if actor.role == "spectator" else players, "own_seat": actor.seat}
    return [
        *([_viewing(perspective)] if seat_actions.actor.is_gm else []),
        Layer("audiences", [Part("audience", "table/log/audiences.html", audiences)]),
        Layer("call", [Part("call-text", "table/bar/call.html", call)]),
        Layer("prompts", [*questions, *notes, Part("table-offers", "table/actions.html", actions)]),
        Layer(
            "own",
            [Part("own-offers", "table/actions.html", {"actions": seat_actions.own_actions(), "measure": measure})],
        ),
    ]
