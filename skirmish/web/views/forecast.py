"""The GM's forecast page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.autopilot.tactics import tactics_of
from skirmish.autopilot.trial import require_forecastable
from skirmish.battles import forecasts
from skirmish.battles.studies import Outcomes
from skirmish.rules.engine.inputs import Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _
from skirmish.web.access.requests import BattleAccess, open_as_gm
from skirmish.web.presenters.forecast import forecast_charts

RUNS = Whole(_("Runs"), 1, forecasts.MAX_RUNS)
USUAL_RUNS = 200


@require_http_methods(["GET", "HEAD", "POST"])
def show_forecast(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The forecast page. A POST begins a forecast."""
    access, obstacle = open_as_gm(request, battle_id), None
    try:
        require_forecastable(access.loaded.state)
        if request.method == "POST":
            study = Outcomes(access.loaded.state, int(RUNS.read(request.POST.get("runs", ""))))
            forecasts.begin_instead(battle_id, access.loaded.revision, study)
            return redirect("forecast", battle_id)
    except Refusal as refusal:
        obstacle = refusal.reason
    context = _results(access)
    runs = request.POST.get("runs", context["wanted"] or USUAL_RUNS)
    status = 422 if request.method == "POST" else 200
    return render(request, "forecast/page.html", {**context, "obstacle": obstacle, "runs": runs}, status=status)


@require_safe
def show_results(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The results so far. A page asks for them while a forecast runs, so if there is none, a restart has lost it."""
    context = _results(open_as_gm(request, battle_id))
    return render(request, "forecast/results.html", {**context, "is_lost": not context["status"]})


@require_POST
def cancel_forecast(request: HttpRequest, battle_id: str) -> HttpResponse:
    open_as_gm(request, battle_id)
    forecasts.cancel(battle_id)
    return redirect("forecast", battle_id)


def _results(access: BattleAccess) -> dict[str, object]:
    report, tactics = forecasts.latest(access.battle.uid), tactics_of(access.loaded.state)
    forecast = report.result if report else None
    return {
        "battle_id": access.battle.uid,
        "setting": access.perspective.setting,
        "can_forecast": tactics.can_fight(access.loaded.state),
        "max_rounds": tactics.max_rounds,
        "rounds_in_hiding": tactics.rounds_in_hiding,
        "max_minutes": forecasts.MAX_MINUTES,
        "status": report.status if report else "",
        "wanted": report.runs if report else 0,
        "done": forecast.runs if forecast else 0,
        "is_outdated": report is not None and report.revision != access.loaded.revision,
        "charts": forecast and forecast_charts(forecast),
    }
