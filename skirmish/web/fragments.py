"""Parts of the table that depend on what one browser has picked or opened. Each is a set of out-of-band swaps."""

import hashlib
from collections.abc import Callable, Mapping

from django.core.exceptions import PermissionDenied
from django.template.loader import render_to_string

from skirmish.rules.commands.pictures import AlignPicture, PlacePicture
from skirmish.rules.commands.together import MAX_TOGETHER
from skirmish.rules.engine.command import inputs_of
from skirmish.rules.records.questions import Option
from skirmish.web.access.requests import BattleAccess
from skirmish.web.forms.library_pick import library_actions
from skirmish.web.presenters.cards import unit_card
from skirmish.web.presenters.danger import danger_overlay
from skirmish.web.presenters.sightings import sightings
from skirmish.web.presenters.tools import TOOLS
from skirmish.web.render_cache import render_cache_of

Query = Mapping[str, str]


def card(access: BattleAccess, query: Query) -> str:
    """A unit's card and its reach. One out of sight gets the same empty card as one that does not exist."""
    seats = [(seat.side, Option(seat.uid, seat.name)) for seat in access.checker.seats] if access.actor.is_gm else []
    unit_id = query.get("unit", "")
    context = unit_card(access.perspective, access.seat_actions, unit_id, seats)
    context["warnings"] = access.editor_forms.ruling_warnings(unit_id) if access.actor.is_gm else ()
    return render_cache_of(access.battle.uid).card(_about(access) | context)


def danger(access: BattleAccess, query: Query) -> str:
    context = danger_overlay(access.perspective, access.seat_actions, query.get("unit", ""))
    return _render(access, "map/danger.html", context)


def several(access: BattleAccess, query: Query) -> str:
    """The GM's card for several picked units."""
    access.require_gm()
    seen = access.perspective.units
    ids = [each for each in dict.fromkeys(query.get("units", "").split()) if each in seen][:MAX_TOGETHER]
    context = {"units": [seen[each] for each in ids], "actions": access.seat_actions.actions_for_several(ids)}
    return _render(access, "table/panel/several.html", context)


def area_form(access: BattleAccess, query: Query) -> str:
    if access.actor.role == "spectator":
        raise PermissionDenied
    return _render(access, "table/panel/area.html", {"action": access.seat_actions.area_action()})


def units_in_sight(access: BattleAccess, query: Query) -> str:
    context = sightings(access.perspective, access.seat_actions, query.get("unit", ""))
    return _render(access, "table/dialogs/sightings.html", context)


def tool_forms(access: BattleAccess, query: Query) -> str:
    editor_forms = access.editor_forms
    actions = editor_forms.drawing_actions()
    tools = [(tool, tool.form(actions)) for tool in TOOLS]
    recruits = [*editor_forms.recruit_actions(), *library_actions(access)]
    return _render(access, "table/editor/tools.html", {"tools": tools, "recruits": recruits})


def properties(access: BattleAccess, query: Query) -> str:
    editor_forms, things = access.editor_forms, query.get("things", "").split()
    floor = editor_forms.picked_floor(things)
    context = {
        "title": editor_forms.describe(things),
        "actions": list(editor_forms.thing_actions(things)),
        "floor": floor,
        "picture_actions": list(editor_forms.picture_actions(floor)) if floor else [],
    }
    return _render(access, "table/editor/properties.html", context)


def settings_forms(access: BattleAccess, query: Query) -> str:
    editor_forms = access.editor_forms
    context = {
        "actions": list(editor_forms.settings_actions()),
        "side_actions": list(editor_forms.side_actions()),
        "aim_actions": editor_forms.aim_actions(),
        "sides": access.perspective.sides.values(),
        "setting": access.perspective.setting,
        "picture_inputs": inputs_of(AlignPicture) | inputs_of(PlacePicture),
    }
    return _render(access, "table/editor/settings.html", context)


def autopilot_switches(access: BattleAccess, query: Query) -> str:
    """With the orders that have been given, and the form that gives the picked `unit` some."""
    editor_forms, grid = access.editor_forms, access.perspective.setting.grid
    standing = editor_forms.standing_orders()
    context = {
        "sides": access.perspective.sides.values(),
        "actions": editor_forms.order_actions(query.get("unit", "")),
        "standing": standing,
        "routes": [(each, [grid.centre(place) for place in each.places]) for each in standing if each.places],
        "radius_m": grid.cell_m * 0.6,
    }
    return _render(access, "table/panel/autopilot_sides.html", context)


def seating(access: BattleAccess, query: Query) -> str:
    """Swaps nothing, and only changes when the seats do. Their links need a request, for the server's address."""
    access.require_gm()
    seats = [(seat.uid, seat.name, seat.token) for seat in access.checker.seats]
    return hashlib.sha256(repr(seats).encode()).hexdigest()


def _render(access: BattleAccess, template: str, context: Mapping[str, object]) -> str:
    return render_to_string(template, {**_about(access), **context})


def _about(access: BattleAccess) -> dict[str, object]:
    return {"battle_id": access.battle.uid, "measure": access.perspective.setting.measure}


# By the names that a page follows them by, which are those of their routes.
FRAGMENTS: Mapping[str, Callable[[BattleAccess, Query], str]] = {
    "card/": card,
    "danger/": danger,
    "several/": several,
    "units/": units_in_sight,
    "tools/": tool_forms,
    "properties/": properties,
    "settings/": settings_forms,
    "autopilot/": autopilot_switches,
    "seating/": seating,
}
