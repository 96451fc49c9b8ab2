"""The battle report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from skirmish.autopilot.tactics import tactics_of
from skirmish.battles import aftermath, forecasts
from skirmish.battles.history import log_of
from skirmish.battles.replay import start_of_play
from skirmish.battles.studies import ChancesByRound
from skirmish.rules.actor import GM
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.visibility.losses import LossLedger
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.requests import BattleAccess, open_as_gm, open_battle
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.presenters import report
from skirmish.web.presenters.story import turn_by_chance, turn_by_strength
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
        **_chances(access, perspective, ledger),
        "progress": perspective.progress,
        "winner": perspective.winner,
        "viewpoint": viewpoint,
        "viewpoints": open_viewpoints(access),
        "sees_all": perspective.is_gm,
        "headings": report.HEADINGS,
        "losses": losses,
        "chart": report.Chart.of_strength(ledger, (each.side for each in losses)) if losses else None,
        "story": report.story(log, 1 if access.actor.is_gm and perspective.is_gm else since),
    }
    return render(request, "report/report.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def show_chances(request: HttpRequest, battle_id: str) -> HttpResponse:
    """That part of the GM's report. A POST begins to work them out, unless that is under way or done."""
    access, obstacle = open_as_gm(request, battle_id), None
    loaded, job = access.loaded, _job(access)
    try:
        if request.method == "POST" and not (job and job.status in ("running", "done")):
            forecasts.begin(battle_id, loaded.revision, ChancesByRound(access.battle, loaded))
            return redirect("chances", battle_id)
    except Refusal as refusal:
        obstacle = refusal.reason
    with tracking(request) as progress:
        ledger = aftermath.ledger_of(access.battle, loaded, GM, progress)
    context = _chances(access, access.perspective, ledger) | {"obstacle": obstacle, "is_due": False}
    return render(request, "report/chances.html", {**access.about, **context})


def _job(access: BattleAccess) -> forecasts.Report | None:
    """The one that is running, or was run on the battle as it now stands."""
    job = forecasts.latest(access.battle.uid, ChancesByRound.kind)
    return job if job and (job.status == "running" or job.revision == access.loaded.revision) else None


def _chances(access: BattleAccess, perspective: Perspective, ledger: LossLedger) -> dict[str, object]:
    state, job = access.loaded.state, _job(access) if perspective.is_gm else None
    fought = {tally.side for tally in ledger.latest.values()}
    sides = [side for side in perspective.sides.values() if side.id in fought]
    is_done, is_own = bool(job and job.status == "done"), access.actor.is_gm and perspective.is_gm
    by_chance = turn_by_chance(job.result, perspective.sides) if job and is_done else None
    return {
        "status": job.status if job and is_own else "",
        "done": job.done if job else 0,
        "runs": job.runs if job else 0,
        "chances": report.Chart.of_chances(job.result, sides) if job and job.result else None,
        "turning_point": by_chance or turn_by_strength(ledger, sides, perspective.winner),
        "can_work_out": is_own and not is_done and len(sides) > 1 and tactics_of(state).can_fight(state),
        "is_due": job is None and perspective.progress.phase == "over",
    }
