"""Make it fair: the GM asks for a chance of winning, and applies the enemy force that gives it."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.autopilot.trial import require_forecastable
from skirmish.battles import forecasts
from skirmish.battles.commands import perform
from skirmish.battles.studies import FairForce
from skirmish.rules.engine.inputs import Whole
from skirmish.rules.engine.refusals import Refusal, Stale
from skirmish.rules.words import Phrase, _
from skirmish.web.access.requests import BattleAccess, open_as_gm
from skirmish.web.presenters.balance import balance_results

PERCENT = Whole(_("Chance of winning, %%"), 1, 99)
USUAL_PERCENT = 70


@require_http_methods(["GET", "HEAD", "POST"])
def show_balance(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The page. A POST begins the search."""
    access = open_as_gm(request, battle_id)
    try:
        require_forecastable(access.loaded.state)
        if request.method == "POST":
            wanted = PERCENT.read(request.POST.get("percent", "").rstrip("% ")) / 100
            study = FairForce(access.loaded.state, request.POST.get("side", ""), wanted)
            forecasts.begin_instead(battle_id, access.loaded.revision, study)
            return redirect("balance", battle_id)
    except Refusal as refusal:
        return _page(request, access, refusal.reason)
    return _page(request, access, None)


@require_safe
def show_results(request: HttpRequest, battle_id: str) -> HttpResponse:
    context = _results(open_as_gm(request, battle_id))
    return render(request, "forecast/balance_results.html", {**context, "is_lost": not context["status"]})


@require_POST
def cancel_search(request: HttpRequest, battle_id: str) -> HttpResponse:
    open_as_gm(request, battle_id)
    forecasts.cancel(battle_id)
    return redirect("balance", battle_id)


@require_POST
def apply_force(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Only the suggestion that the page showed, and only to the battle that it was measured on."""
    access, report = open_as_gm(request, battle_id), forecasts.latest(battle_id, FairForce.kind)
    try:
        is_shown = report is not None and str(report.began) == request.POST.get("began")
        if not (report and is_shown and report.result.suggestion and report.revision == access.loaded.revision):
            raise Stale("stale", _("The battle has changed since that force was found. Look for one again."))
        envelope = {"key": secrets.token_hex(8), "revision": str(report.revision)}
        perform(access.battle, access.actor, envelope, report.result.suggestion.change)
    except Refusal as refusal:
        return _page(request, access, refusal.reason)
    return redirect(reverse("table", args=[battle_id], query={"as": "gm"}))


def _page(request: HttpRequest, access: BattleAccess, obstacle: Phrase | None) -> HttpResponse:
    context, sides = _results(access), access.perspective.sides
    report = forecasts.latest(access.battle.uid, FairForce.kind)
    side, percent = (
        (report.result.side, round(100 * report.result.wanted)) if report else (next(iter(sides)), USUAL_PERCENT)
    )
    context |= {
        "obstacle": obstacle,
        "sides": sides.values(),
        "side_id": request.POST.get("side", side),
        "percent": request.POST.get("percent", percent),
    }
    return render(request, "forecast/balance.html", context, status=422 if request.method == "POST" else 200)


def _results(access: BattleAccess) -> dict[str, object]:
    report = forecasts.latest(access.battle.uid, FairForce.kind)
    return {
        "battle_id": access.battle.uid,
        "setting": access.perspective.setting,
        "max_minutes": forecasts.MAX_MINUTES,
        "status": report.status if report else "",
        "is_outdated": report is not None and report.revision != access.loaded.revision,
        **(balance_results(access.loaded.state, report) if report else {}),
    }
