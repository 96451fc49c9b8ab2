"""The route that takes commands, and the JSON answers to them."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skirmish.battles.commands import perform
from skirmish.rules.commands.reinforcements import Enlist
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.access.throttles import COMMANDS
from skirmish.web.forms.library_pick import enlist_command
from skirmish.web.rendering.wording import as_text

STATUSES: dict[type[Refusal], int] = {Malformed: 400, NotYours: 403, Stale: 409}


@require_POST
def post_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    access, form = open_battle(request, battle_id), command_fields(request)
    return carry_out(
        request, access, partial(enlist_command, access, form) if form.get("command") == Enlist.verb else None
    )


def carry_out(
    request: HttpRequest, access: BattleAccess, make_command: Callable[[], Command] | None = None
) -> HttpResponse:
    """Answers with a command's receipt or refusal. An upload passes `make_command`, which may itself refuse."""
    if too_fast := throttled(access):
        return too_fast
    try:
        receipt = perform(
            access.battle, access.actor, command_fields(request), make_command() if make_command else None
        )
    except Refusal as refusal:
        return refused(access, refusal)
    notice = receipt.notice and as_text(receipt.notice, access.perspective.setting.measure)
    return JsonResponse({"revision": receipt.revision, "notice": notice})


def throttled(access: BattleAccess) -> HttpResponse | None:
    """A 429 answer if this viewer is sending too fast."""
    if COMMANDS.take((access.battle.uid, access.viewer.name)):
        return None
    reason = _("Too many commands: at most %(limit)s a second.") % {"limit": COMMANDS.per_second}
    return JsonResponse({"code": "too-fast", "reason": reason}, status=429)


def refused(access: BattleAccess, refusal: Refusal) -> HttpResponse:
    """A refusal as JSON, with its status."""
    reason = as_text(refusal.reason, access.perspective.setting.measure)
    body = {"code": refusal.code, "reason": reason, "field": refusal.field, "revision": access.loaded.revision}
    return JsonResponse(body, status=STATUSES.get(type(refusal), 422))


def command_fields(request: HttpRequest) -> dict[str, str]:
    """The request's fields. One sent several times, as by ticked boxes, has its values joined."""
    data = request.POST if request.method == "POST" else request.GET
    return {name: " ".join(values) for name, values in data.lists()}
