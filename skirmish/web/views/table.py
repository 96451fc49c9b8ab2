"""The table itself, as a page and as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from skirmish.battles.history import log_of
from skirmish.battles.talking import heard_by
from skirmish.web.live.frames import Frame
from skirmish.web.presenters.layers import seat_layers, shared_layers
from skirmish.web.presenters.log import log_layer
from skirmish.web.presenters.state_json import state_json
from skirmish.web.presenters.tools import TOOLS
from skirmish.web.visits import Visit, visit_battle


@require_safe
@ensure_csrf_cookie
def show_table(request: HttpRequest, battle_id: str) -> HttpResponse:
    return table_page(request, visit_battle(request, battle_id))


@require_safe
@ensure_csrf_cookie
def show_state(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    return JsonResponse(state_json(visit.current.revision, visit.perspective, visit.choices))


def table_page(request: HttpRequest, visit: Visit) -> HttpResponse:
    perspective, revision = visit.perspective, visit.current.revision
    log = log_layer(
        perspective, log_of(visit.battle, perspective.viewpoint, revision), heard_by(visit.battle, visit.actor)
    )
    frame = Frame([*shared_layers(visit.battle.uid, perspective), *seat_layers(perspective, visit.choices), log])
    context = {
        "battle_id": visit.battle.uid,
        "revision": revision,
        "viewer": visit.viewer,
        "setting": perspective.setting,
        "layers": frame.html,
        "tools": TOOLS,
    }
    return render(request, "table/page.html", context)
