"""The table itself, as a page and as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from skirmish.battles.chat import messages_for
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.presenters.campaigns import CampaignAtTable
from skirmish.web.presenters.layers import status
from skirmish.web.presenters.state_json import state_json
from skirmish.web.presenters.tools import TOOLS
from skirmish.web.render_cache import page_version, render_cache_of
from skirmish.web.rendering.frames import Frame


@require_safe
@ensure_csrf_cookie
def show_table(request: HttpRequest, battle_id: str) -> HttpResponse:
    return table_page(request, open_battle(request, battle_id))


@require_safe
@ensure_csrf_cookie
def show_state(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    return JsonResponse(state_json(access.loaded.revision, access.perspective, access.seat_actions))


def table_page(request: HttpRequest, access: BattleAccess) -> HttpResponse:
    battle, loaded, actor, render_cache = access.battle, access.loaded, access.actor, render_cache_of(access.battle.uid)
    view, seat = (
        render_cache.view(loaded.state, actor.viewpoint),
        render_cache.seat(battle, loaded, actor, messages_for(battle, actor), access.checker.players),
    )
    context = {
        "battle_id": access.battle.uid,
        "revision": loaded.revision,
        "edition": page_version(battle, loaded),
        "viewer": access.viewer,
        "setting": access.perspective.setting,
        "layers": view.html | seat.html | Frame(CampaignAtTable(battle).layers(actor)).html,
        "status": status(access.perspective),
        "tools": TOOLS,
    }
    return render(request, "table/page.html", context)
