"""Parts of the table that depend on what one browser has picked, and so are fetched rather than pushed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from skirmish.rules.records.questions import Option
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.forms.library_pick import library_actions
from skirmish.web.presenters.cards import unit_card
from skirmish.web.presenters.sightings import sightings
from skirmish.web.presenters.tools import TOOLS


@require_safe
def show_card(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A unit's card and its reach. One out of sight gets the same empty card as one that does not exist."""
    access = open_battle(request, battle_id)
    seats = [(seat.side, Option(seat.uid, seat.name)) for seat in access.checker.seats] if access.actor.is_gm else []
    unit_id = request.GET.get("unit", "")
    card = unit_card(access.perspective, access.seat_actions, unit_id, seats)
    card["warnings"] = access.editor_forms.ruling_warnings(unit_id) if access.actor.is_gm else ()
    return _fragment(request, access, "table/panel/card.html", card)


@require_safe
def show_units(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    context = sightings(access.perspective, access.seat_actions, request.GET.get("unit", ""))
    return _fragment(request, access, "table/dialogs/sightings.html", context)


@require_safe
def show_tools(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    editor_forms = access.editor_forms
    actions = editor_forms.drawing_actions()
    tools = [(tool, tool.form(actions)) for tool in TOOLS]
    recruits = [*editor_forms.recruit_actions(), *library_actions(access)]
    return _fragment(request, access, "table/editor/tools.html", {"tools": tools, "recruits": recruits})


@require_safe
def show_properties(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    editor_forms, things = access.editor_forms, request.GET.get("things", "").split()
    context = {"title": editor_forms.describe(things), "actions": list(editor_forms.thing_actions(things))}
    return _fragment(request, access, "table/editor/properties.html", context)


@require_safe
def show_settings(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    editor_forms = access.editor_forms
    context = {
        "actions": list(editor_forms.settings_actions()),
        "side_actions": list(editor_forms.side_actions()),
        "sides": access.perspective.sides.values(),
        "setting": access.perspective.setting,
    }
    return _fragment(request, access, "table/editor/settings.html", context)


def _fragment(request: HttpRequest, access: BattleAccess, template: str, context: dict[str, object]) -> HttpResponse:
    return render(
        request, template, {"battle_id": access.battle.uid, "measure": access.perspective.setting.measure, **context}
    )
