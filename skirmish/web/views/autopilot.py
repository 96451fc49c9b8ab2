"""The GM's autopilot: its switches, and the next step."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.autopilot import play_step
from skirmish.rules.engine.execution import authorise
from skirmish.rules.engine.refusals import Refusal
from skirmish.web import fragments
from skirmish.web.access.requests import open_as_gm, open_battle
from skirmish.web.rendering.wording import as_text
from skirmish.web.views.commands import refused, throttled


@require_safe
def show_sides(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.autopilot_switches(open_as_gm(request, battle_id), request.GET.dict()))


@require_POST
def post_step(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    if too_fast := throttled(access):
        return too_fast
    try:
        authorise(access.actor, for_players=False)
        progress = play_step(access.battle, access.loaded, access.actor, request.POST.dict())
    except Refusal as refusal:
        return refused(access, refusal)
    measure = access.perspective.setting.measure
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
