"""Chat, pings and pausing: what happens at the table without changing the battle."""

from collections.abc import Callable, Mapping

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from skirmish.battles import chat, seats
from skirmish.battles.models import Battle
from skirmish.rules.actor import Actor
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.state import State
from skirmish.web.access.requests import open_as_gm, open_battle
from skirmish.web.views.commands import refused, throttled


@require_POST
def post_message(request: HttpRequest, battle_id: str) -> HttpResponse:
    return _speak(request, battle_id, chat.say)


@require_POST
def post_ping(request: HttpRequest, battle_id: str) -> HttpResponse:
    return _speak(request, battle_id, chat.ping)


@require_POST
def pause(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    seats.pause(access.battle, paused=request.POST.get("paused") == "1")
    return JsonResponse({})


@require_POST
def call_recap(request: HttpRequest, battle_id: str) -> HttpResponse:
    chat.call_recap(open_as_gm(request, battle_id).battle)
    return JsonResponse({"notice": gettext("The recap is playing on every screen that is in the TV view.")})


def _speak(
    request: HttpRequest, battle_id: str, speak: Callable[[Battle, State, Actor, Mapping[str, str]], None]
) -> HttpResponse:
    access = open_battle(request, battle_id)
    if too_fast := throttled(access):
        return too_fast
    try:
        speak(access.battle, access.loaded.state, access.actor, request.POST.dict())
    except Refusal as refusal:
        return refused(access, refusal)
    return JsonResponse({})
