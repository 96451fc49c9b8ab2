"""Replaying a battle, and branching from any point of it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles import collection
from skirmish.battles.history import log_of
from skirmish.rules import limits
from skirmish.web.access.requests import BattleAccess, open_as_gm, open_battle
from skirmish.web.error_page import error_page
from skirmish.web.presenters.story import main_moments
from skirmish.web.progress import tracking
from skirmish.web.replays import NotStarted, Replay


@require_safe
@ensure_csrf_cookie
def show_replay(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    try:
        replay = Replay(access, request.GET.get("view", ""))
    except NotStarted as refusal:
        return error_page(request, 403, _("Nothing to replay yet"), str(refusal))
    context = _at(access, replay, _revision(request.GET.get("at"), replay.start))
    return render(request, "table/replay.html", {**context, "replay_open": access.battle.replay_open})


@require_safe
def show_recap(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The main moments of a replay, in the TV's look."""
    access = open_battle(request, battle_id)
    try:
        replay = Replay(access, request.GET.get("view", ""))
    except NotStarted as refusal:
        return error_page(request, 403, _("Nothing to replay yet"), str(refusal))
    log = log_of(access.battle, replay.viewpoint, replay.last, count=None)
    moments = main_moments(log, replay.clamp(replay.start), replay.last)
    return render(request, "table/recap.html", {**_at(access, replay, replay.start), "moments": moments})


def _at(access: BattleAccess, replay: Replay, revision: int) -> dict[str, object]:
    return {
        "battle_id": access.battle.uid,
        "revision": replay.clamp(revision),
        "viewer": access.viewer,
        "setting": access.perspective.setting,
        "layers": replay.step_at(revision).frame.html,
        "replay": replay,
    }


@require_safe
def show_step(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The swaps that bring a page showing revision `from` to revision `at`, or without `from` any page."""
    replay = Replay(open_battle(request, battle_id), request.GET.get("view", ""))
    shown = replay.step_at(_revision(request.GET["from"], 0)).frame if "from" in request.GET else None
    frame = replay.step_at(_revision(request.GET.get("at"), 0)).frame
    return HttpResponse(frame.changes_since(shown) if shown else frame.snapshot)


@require_POST
def branch(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    revision = Replay(access, "").clamp(_revision(request.POST.get("to"), access.loaded.revision))
    name = (_("Branch of %(name)s") % {"name": access.battle.name})[: limits.NAME_LENGTH]
    with tracking(request) as progress:
        return redirect("table", collection.branch(access.battle, revision, name, progress).uid)


@require_POST
def open_replay(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    collection.open_replay(access.battle, is_open=request.POST.get("open") == "1")
    step = _revision(request.POST.get("at"), 0)
    return redirect(reverse("replay", args=[battle_id], query={"at": step} if step else None))


def _revision(text: str | None, default: int) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else default
