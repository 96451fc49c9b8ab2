"""Commands, and previews of them."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.commands import perform
from skirmish.rules.commands.reinforcements import Enlist
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import preview, read_command
from skirmish.rules.engine.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.access.throttles import COMMANDS
from skirmish.web.forms.library_pick import enlisting
from skirmish.web.presenters.overlays import route_drawing
from skirmish.web.rendering.wording import as_text

STATUSES: dict[type[Refusal], int] = {Malformed: 400, NotYours: 403, Stale: 409}


@require_POST
def post_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    access, form = open_battle(request, battle_id), _form(request)
    return carry_out(request, access, partial(enlisting, access, form) if form.get("command") == Enlist.verb else None)


def carry_out(
    request: HttpRequest, access: BattleAccess, make_command: Callable[[], Command] | None = None
) -> HttpResponse:
    """Answers with a command's receipt or refusal. An upload passes `make_command`, which may itself refuse."""
    if too_fast := throttled(access):
        return too_fast
    try:
        receipt = perform(access.battle, access.actor, _form(request), make_command() if make_command else None)
    except Refusal as refusal:
        return refused(access, refusal)
    notice = receipt.notice and as_text(receipt.notice, access.perspective.setting.measure)
    return JsonResponse({"revision": receipt.revision, "notice": notice})


@require_safe
def preview_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A refusal here is an answer and not a failure, so it comes with status 200."""
    access = open_battle(request, battle_id)
    state, setting = access.loaded.state, access.perspective.setting
    try:
        foreseen = preview(state, access.actor, read_command(state, access.actor, _form(request)))
    except Refusal as refusal:
        return JsonResponse({"ok": False, "lines": [as_text(refusal.reason, setting.measure)], "drawing": ""})
    drawing = foreseen.route and render_to_string("map/route.html", route_drawing(setting.grid, foreseen.route))
    lines = [as_text(line, setting.measure) for line in foreseen.lines]
    return JsonResponse({"ok": True, "lines": lines, "drawing": drawing or ""})


def throttled(access: BattleAccess) -> HttpResponse | None:
    if COMMANDS.take((access.battle.uid, access.viewer.name)):
        return None
    reason = _("Too many commands: at most %(limit)s a second.") % {"limit": COMMANDS.per_second}
    return JsonResponse({"code": "too-fast", "reason": reason}, status=429)


def refused(access: BattleAccess, refusal: Refusal) -> HttpResponse:
    reason = as_text(refusal.reason, access.perspective.setting.measure)
    body = {"code": refusal.code, "reason": reason, "field": refusal.field, "revision": access.loaded.revision}
    return JsonResponse(body, status=STATUSES.get(type(refusal), 422))


def _form(request: HttpRequest) -> dict[str, str]:
    """A field sent several times, as by ticked boxes, has its values joined."""
    data = request.POST if request.method == "POST" else request.GET
    return {name: " ".join(values) for name, values in data.lists()}
