"""Chat, pings and pausing: what happens at the table without changing the battle."""

from collections.abc import Callable, Mapping

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from skirmish.battles import seating, talking
from skirmish.battles.models import Battle
from skirmish.rules.actor import Actor
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.web.views.commands import refused, throttled
from skirmish.web.visits import visit_as_gm, visit_battle


@require_POST
def post_message(request: HttpRequest, battle_id: str) -> HttpResponse:
    return _speak(request, battle_id, talking.say)


@require_POST
def post_ping(request: HttpRequest, battle_id: str) -> HttpResponse:
    return _speak(request, battle_id, talking.ping)


@require_POST
def pause(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_as_gm(request, battle_id)
    seating.pause(visit.battle, paused=request.POST.get("paused") == "1")
    return JsonResponse({})


def _speak(
    request: HttpRequest, battle_id: str, speak: Callable[[Battle, State, Actor, Mapping[str, str]], None]
) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    if too_fast := throttled(visit):
        return too_fast
    try:
        speak(visit.battle, visit.current.state, visit.actor, request.POST.dict())
    except Refusal as refusal:
        return refused(visit, refusal)
    return JsonResponse({})
