"""The GM's forecast page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.battles import forecasting
from skirmish.rules.autopilot.trial import require_forecastable
from skirmish.rules.inputs import Whole
from skirmish.rules.refusals import Refusal
from skirmish.rules.words import _
from skirmish.web.presenters.forecast import forecast_charts
from skirmish.web.visits import Visit, visit_as_gm

RUNS = Whole(_("Runs"), 1, forecasting.MOST_RUNS)
USUAL_RUNS = 200


@require_http_methods(["GET", "HEAD", "POST"])
def show_forecast(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A POST begins one."""
    visit, obstacle = visit_as_gm(request, battle_id), None
    try:
        require_forecastable(visit.current.state)
        if request.method == "POST":
            forecasting.begin(battle_id, visit.current, int(RUNS.read(request.POST.get("runs", ""))))
            return redirect("forecast", battle_id)
    except Refusal as refusal:
        obstacle = refusal.reason
    context = _results(visit)
    runs = request.POST.get("runs", job.runs if (job := forecasting.latest(battle_id)) else USUAL_RUNS)
    status = 422 if request.method == "POST" else 200
    return render(request, "forecast/page.html", {**context, "obstacle": obstacle, "runs": runs}, status=status)


@require_safe
def show_results(request: HttpRequest, battle_id: str) -> HttpResponse:
    """A page asks for them while a forecast runs, so if there is none, a restart has lost it."""
    context = _results(visit_as_gm(request, battle_id))
    return render(request, "forecast/results.html", {**context, "is_lost": not context["status"]})


@require_POST
def cancel_forecast(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit_as_gm(request, battle_id)
    forecasting.cancel(battle_id)
    return redirect("forecast", battle_id)


def _results(visit: Visit) -> dict[str, object]:
    job, tactics = forecasting.latest(visit.battle.uid), visit.current.state.ruleset.tactics
    # Read before the trials, so that a job that says it is done shows them all.
    status = job.status if job else ""
    forecast = job.forecast if job else None
    return {
        "battle_id": visit.battle.uid,
        "setting": visit.perspective.setting,
        "can_forecast": tactics.fights,
        "most_rounds": tactics.most_rounds,
        "rounds_in_hiding": tactics.rounds_in_hiding,
        "most_minutes": forecasting.MOST_MINUTES,
        "status": status,
        "wanted": job.runs if job else 0,
        "done": forecast.runs if forecast else 0,
        "is_outdated": job is not None and job.start.revision != visit.current.revision,
        "charts": forecast and forecast_charts(forecast),
    }
