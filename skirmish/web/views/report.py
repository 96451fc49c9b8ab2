"""The battle report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from skirmish.battles import aftermath
from skirmish.battles.history import log_of
from skirmish.battles.replaying import start_of_play
from skirmish.rules.perspective import Perspective
from skirmish.web.presenters import report
from skirmish.web.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.visits import visit_battle


@require_safe
def show_report(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The GM's preparation is in the GM's own report alone."""
    visit = visit_battle(request, battle_id)
    battle, current, viewpoint = visit.battle, visit.current, chosen_viewpoint(visit, request.GET.get("view", ""))
    perspective, ledger = Perspective(current.state, viewpoint), aftermath.ledger_of(battle, current, viewpoint)
    losses, since = report.losses(perspective, ledger), start_of_play(battle)
    log = log_of(battle, viewpoint, current.revision, count=None)
    context = {
        **visit.about,
        "progress": perspective.progress,
        "viewpoint": viewpoint,
        "viewpoints": open_viewpoints(visit),
        "sees_all": perspective.is_gm,
        "headings": report.HEADINGS,
        "losses": losses,
        "chart": report.Chart(ledger, (each.side for each in losses)) if losses else None,
        "story": report.story(log, 1 if visit.actor.is_gm and perspective.is_gm else since),
    }
    return render(request, "report/report.html", context)
