"""The links that players and spectators come in by, and a player's name. A GET of any of them writes nothing."""

from dataclasses import replace

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from skirmish.accounts.sign_in import digest
from skirmish.battles import seats
from skirmish.battles.cache import load
from skirmish.battles.models import Battle, Seat
from skirmish.campaigns import members
from skirmish.campaigns.collection import chapter_of
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide
from skirmish.web.access.grants import AS_SPECTATOR, grant_seat, grant_watching
from skirmish.web.access.requests import access_checker_of, admit, find_battle, grants_of, open_battle
from skirmish.web.forms.battles import SeatForm
from skirmish.web.rendering.wording import as_text
from skirmish.web.views.table import table_page


@ensure_csrf_cookie
def take_seat(request: HttpRequest, battle_id: str, token: str) -> HttpResponse:
    battle = find_battle(battle_id)
    side = _side(battle, get_object_or_404(battle.links, token=token).viewpoint)
    form = SeatForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _sit(request, battle, _new_seat(battle, side.id, form.cleaned_data["name"]))
        except Refusal as refusal:
            form.add_error("name", as_text(refusal.reason))
    held = [
        seat for seat in access_checker_of(battle, load(battle)).held_seats(grants_of(request)) if seat.side == side.id
    ]
    context = {"battle_id": battle.uid, "title": battle.name, "side": side, "form": form, "held": held}
    return render(request, "pages/join.html", context, status=400 if form.is_bound else 200)


@ensure_csrf_cookie
def return_to_seat(request: HttpRequest, battle_id: str, token: str) -> HttpResponse:
    battle = find_battle(battle_id)
    seat = get_object_or_404(battle.seats, token=token)
    side = _side(battle, seat.side)
    if request.method == "POST":
        return _sit(request, battle, seat)
    return render(request, "pages/return.html", {"title": battle.name, "side": side, "name": seat.name})


@require_http_methods(["GET", "HEAD", "POST"])
def rename(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    if not access.actor.seat:
        raise PermissionDenied(_("Only a seated player has a name to change."))
    form = SeatForm(request.POST if request.method == "POST" else None, access.actor.name)
    if form.is_valid():
        try:
            if member := members.member_in(access.actor.seat):
                members.rename(member, form.cleaned_data["name"])
            else:
                seats.rename_seat(access.battle, access.actor.seat, form.cleaned_data["name"])
        except Refusal as refusal:
            form.add_error("name", as_text(refusal.reason))
        else:
            return redirect(reverse("table", args=[battle_id], query={"as": access.viewer.name}))
    return render(request, "pages/rename.html", {**access.about, "form": form}, status=400 if form.is_bound else 200)


@require_safe
@ensure_csrf_cookie
def watch(request: HttpRequest, battle_id: str, token: str) -> HttpResponse:
    battle = find_battle(battle_id)
    get_object_or_404(battle.links, token=token, viewpoint=SPECTATORS)
    # Shown as to a stranger even in the GM's browser, which may be on the TV.
    grants = replace(grants_of(request), user_id=None, watch=digest(token))
    response = table_page(request, admit(battle, grants, AS_SPECTATOR))
    grant_watching(response, battle, token)
    return response


def _side(battle: Battle, side_id: str) -> SeenSide:
    side = Perspective(load(battle).state, SPECTATORS).sides.get(side_id)
    if side is None:
        raise Http404
    return side


def _new_seat(battle: Battle, side: str, name: str) -> Seat:
    """In a campaign's battle it makes a member too, who is then seated wherever the group is."""
    seat = seats.take_seat(battle, side, name)
    if chapter := chapter_of(battle):
        members.enrol_seated(chapter, load(battle).state)
        if current := chapter.campaign.current_chapter():
            members.seat_everyone(current, load(current.battle).state)
    return seat


def _sit(request: HttpRequest, battle: Battle, seat: Seat) -> HttpResponse:
    response = redirect(reverse("table", args=[battle.uid], query={"as": seat.uid}))
    grant_seat(response, battle, grants_of(request), seat.token)
    return response
