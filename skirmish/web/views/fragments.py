"""Parts of the table that depend on what one browser has picked, and so are fetched rather than pushed."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from skirmish.rules.inputs import Waypoints
from skirmish.rules.memory import Option
from skirmish.rules.refusals import Malformed, Refusal
from skirmish.rules.ruler import measure
from skirmish.rules.words import _
from skirmish.web.enlisting import library_offers
from skirmish.web.presenters.cards import unit_card
from skirmish.web.presenters.sightings import sightings
from skirmish.web.presenters.tools import TOOLS
from skirmish.web.views.commands import refused
from skirmish.web.visits import Visit, visit_battle
from skirmish.web.wording import as_text


@require_safe
def show_card(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A unit's card and its reach. One out of sight gets the same empty card as one that does not exist."""
    visit = visit_battle(request, battle_id)
    seats = [(seat.side, Option(seat.uid, seat.name)) for seat in visit.doorkeeper.seats] if visit.actor.is_gm else []
    unit_id = request.GET.get("unit", "")
    card = unit_card(visit.perspective, visit.choices, unit_id, seats)
    card["warnings"] = visit.workbench.ruling_warnings(unit_id) if visit.actor.is_gm else ()
    return _fragment(request, visit, "table/card.html", card)


@require_safe
def show_units(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    context = sightings(visit.perspective, visit.choices, request.GET.get("unit", ""))
    return _fragment(request, visit, "table/sightings.html", context)


@require_safe
def show_ruler(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    try:
        ends = Waypoints(_("Ends")).read(request.GET.get("ends", ""))
        if len(ends) != 2:
            raise Malformed("bad-field", _("A ruler has two ends."), "ends")
        reading = measure(visit.current.state, visit.actor.viewpoint, *ends)
    except Refusal as refusal:
        return refused(visit, refusal)
    setting = visit.perspective.setting
    return JsonResponse(
        {
            "ok": reading.in_sight,
            "lines": [as_text(line, setting.measure) for line in reading.lines],
            "drawing": render_to_string("map/ruler.html", {"reading": reading}),
        }
    )


@require_safe
def show_tools(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    workbench = visit.workbench
    offers = workbench.drawing_offers()
    tools = [(tool, tool.form(offers)) for tool in TOOLS]
    recruits = [*workbench.recruit_offers(), *library_offers(visit)]
    return _fragment(request, visit, "table/tools.html", {"tools": tools, "recruits": recruits})


@require_safe
def show_properties(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    workbench, things = visit.workbench, request.GET.get("things", "").split()
    context = {"title": workbench.describe(things), "offers": list(workbench.thing_offers(things))}
    return _fragment(request, visit, "table/properties.html", context)


@require_safe
def show_settings(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    workbench = visit.workbench
    context = {
        "offers": list(workbench.settings_offers()),
        "side_offers": list(workbench.side_offers()),
        "sides": visit.perspective.sides.values(),
        "setting": visit.perspective.setting,
    }
    return _fragment(request, visit, "table/settings.html", context)


def _fragment(request: HttpRequest, visit: Visit, template: str, context: dict[str, object]) -> HttpResponse:
    return render(
        request, template, {"battle_id": visit.battle.uid, "measure": visit.perspective.setting.measure, **context}
    )
