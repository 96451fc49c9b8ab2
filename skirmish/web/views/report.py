"""The battle report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from skirmish.battles import aftermath
from skirmish.battles.history import log_of
from skirmish.battles.replay import start_of_play
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.requests import open_battle
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.presenters import report
from skirmish.web.progress import tracking


@require_safe
def show_report(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The report page. The GM's preparation is in the GM's own report alone."""
    access = open_battle(request, battle_id)
    battle, loaded, viewpoint = access.battle, access.loaded, chosen_viewpoint(access, request.GET.get("view", ""))
    with tracking(request) as progress:
        ledger = aftermath.ledger_of(battle, loaded, viewpoint, progress)
    perspective = Perspective(loaded.state, viewpoint)
    losses, since = report.losses(perspective, ledger), start_of_play(battle)
    log = log_of(battle, viewpoint, loaded.revision, count=None)
    context = {
        **access.about,
        "progress": perspective.progress,
        "winner": perspective.winner,
        "viewpoint": viewpoint,
        "viewpoints": open_viewpoints(access),
        "sees_all": perspective.is_gm,
        "headings": report.HEADINGS,
        "losses": losses,
        "chart": report.Chart(ledger, (each.side for each in losses)) if losses else None,
        "story": report.story(log, 1 if access.actor.is_gm and perspective.is_gm else since),
    }
    return render(request, "report/report.html", context)
