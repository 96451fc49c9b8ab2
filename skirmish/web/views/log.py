"""The whole log and chat, of which the table shows only the latest lines."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from skirmish.battles.chat import ChatItem, messages_for
from skirmish.battles.commands import REVISION
from skirmish.battles.history import log_of
from skirmish.battles.log_item import LogItem
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Malformed
from skirmish.web.access.requests import open_battle
from skirmish.web.presenters.log import newest_first, written_out

PAGE_LINES = 200


@require_safe
def show_log(request: HttpRequest, battle_id: str) -> HttpResponse:
    """One page, newest first. A later one skips so many `events` of a `revision`, and goes on `before` a message.

    The database's own ids would serve as well, but their gaps would betray the lines that a viewer was not told.
    """
    access, before = open_battle(request, battle_id), one_line(request.GET.get("before", ""))
    try:
        revision = int(REVISION.read(request.GET.get("revision", str(access.loaded.revision))))
        skipped = int(REVISION.read(request.GET.get("events", "0")))
    except Malformed as fault:
        raise BadRequest from fault
    found = newest_first(
        log_of(access.battle, access.actor.viewpoint, revision, PAGE_LINES + 1, skipped),
        messages_for(access.battle, access.actor, PAGE_LINES + 1, before),
    )
    lines = found[:PAGE_LINES]
    earlier: dict[str, str | int] = {
        "as": access.viewer.name,
        "revision": revision,
        "events": skipped + sum(isinstance(line, LogItem) for line in lines),
        "before": next((line.id for line in reversed(lines) if isinstance(line, ChatItem)), before),
    }
    context = {
        "battle_id": battle_id,
        "lines": [written_out(line, access.perspective) for line in lines],
        "earlier": urlencode(earlier) if len(found) > PAGE_LINES else "",
    }
    return render(request, "table/log/page.html" if "events" in request.GET else "table/log/dialog.html", context)
