"""The GM's autopilot: its switches, and the next step."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.piloting import play_step
from skirmish.rules.engine import authorise
from skirmish.rules.refusals import Refusal
from skirmish.web.views.commands import refused, throttled
from skirmish.web.visits import visit_as_gm, visit_battle
from skirmish.web.wording import as_text


@require_safe
def show_switches(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_as_gm(request, battle_id)
    return render(request, "table/autopilot_sides.html", {"sides": visit.perspective.sides.values()})


@require_POST
def post_step(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    if too_fast := throttled(visit):
        return too_fast
    try:
        authorise(visit.actor, for_players=False)
        progress = play_step(visit.battle, visit.current, visit.actor, request.POST.dict())
    except Refusal as refusal:
        return refused(visit, refusal)
    measure = visit.perspective.setting.measure
    notice, hint = (phrase and as_text(phrase, measure) for phrase in (progress.notice, progress.hint))
    return JsonResponse(
        {
            "status": progress.status,
            "revision": progress.revision,
            "notice": notice,
            "unit": progress.unit,
            "hint": hint,
        }
    )
