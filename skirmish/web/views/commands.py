"""Commands, and previews of them."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.writing import perform
from skirmish.rules.command import Command
from skirmish.rules.engine import preview, read_command
from skirmish.rules.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.rules.reinforcing import Enlist
from skirmish.web.enlisting import enlisting
from skirmish.web.presenters.overlays import route_drawing
from skirmish.web.throttles import COMMANDS
from skirmish.web.visits import Visit, visit_battle
from skirmish.web.wording import as_text

STATUSES: dict[type[Refusal], int] = {Malformed: 400, NotYours: 403, Stale: 409}


@require_POST
def post_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit, form = visit_battle(request, battle_id), _form(request)
    return carry_out(request, visit, partial(enlisting, visit, form) if form.get("command") == Enlist.verb else None)


def carry_out(request: HttpRequest, visit: Visit, make_command: Callable[[], Command] | None = None) -> HttpResponse:
    """Answers with a command's receipt or refusal. An upload passes `make_command`, which may itself refuse."""
    if too_fast := throttled(visit):
        return too_fast
    try:
        receipt = perform(visit.battle, visit.actor, _form(request), make_command() if make_command else None)
    except Refusal as refusal:
        return refused(visit, refusal)
    notice = receipt.notice and as_text(receipt.notice, visit.perspective.setting.measure)
    return JsonResponse({"revision": receipt.revision, "notice": notice})


@require_safe
def preview_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A refusal here is an answer and not a failure, so it comes with status 200."""
    visit = visit_battle(request, battle_id)
    state, setting = visit.current.state, visit.perspective.setting
    try:
        foreseen = preview(state, visit.actor, read_command(state, visit.actor, _form(request)))
    except Refusal as refusal:
        return JsonResponse({"ok": False, "lines": [as_text(refusal.reason, setting.measure)], "drawing": ""})
    drawing = foreseen.route and render_to_string("map/route.html", route_drawing(setting.grid, foreseen.route))
    lines = [as_text(line, setting.measure) for line in foreseen.lines]
    return JsonResponse({"ok": True, "lines": lines, "drawing": drawing or ""})


def throttled(visit: Visit) -> HttpResponse | None:
    if COMMANDS.take((visit.battle.uid, visit.viewer.name)):
        return None
    reason = _("Too many commands: at most %(limit)s a second.") % {"limit": COMMANDS.per_second}
    return JsonResponse({"code": "too-fast", "reason": reason}, status=429)


def refused(visit: Visit, refusal: Refusal) -> HttpResponse:
    reason = as_text(refusal.reason, visit.perspective.setting.measure)
    body = {"code": refusal.code, "reason": reason, "field": refusal.field, "revision": visit.current.revision}
    return JsonResponse(body, status=STATUSES.get(type(refusal), 422))


def _form(request: HttpRequest) -> dict[str, str]:
    """A field sent several times, as by ticked boxes, has its values joined."""
    data = request.POST if request.method == "POST" else request.GET
    return {name: " ".join(values) for name, values in data.lists()}
