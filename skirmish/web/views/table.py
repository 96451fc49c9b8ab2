"""The table itself, as a page and as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from skirmish.battles.talking import heard_by
from skirmish.web.live.gallery import edition, gallery_of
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
    battle, current, actor, gallery = visit.battle, visit.current, visit.actor, gallery_of(visit.battle.uid)
    view, seat = (
        gallery.view(current.state, actor.viewpoint),
        gallery.seat(battle, current, actor, heard_by(battle, actor)),
    )
    context = {
        "battle_id": visit.battle.uid,
        "revision": current.revision,
        "edition": edition(battle, current),
        "viewer": visit.viewer,
        "setting": visit.perspective.setting,
        "layers": view.html | seat.html,
        "tools": TOOLS,
    }
    return render(request, "table/page.html", context)
