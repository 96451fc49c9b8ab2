"""What becomes of a battle's units: they go on to another battle, into the library or into a file."""

import secrets

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from skirmish.battles import aftermath, library
from skirmish.rules import limits
from skirmish.rules.commands.setup import NAME
from skirmish.rules.forces import FATES
from skirmish.rules.inputs import one_line
from skirmish.rules.refusals import Refusal
from skirmish.rules.reinforcing import BringSurvivors, survivors
from skirmish.web.downloads import roster_download
from skirmish.web.visits import Visit, visit_as_gm
from skirmish.web.wording import as_text

NEW_GROUNDS = ("same", "blank")


@require_http_methods(["GET", "HEAD", "POST"])
def carry_on(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_as_gm(request, battle_id)
    state, fault, living = visit.current.state, "", survivors(visit.current.state)
    ticked = [unit.id for unit in living if unit.fate in ("", "escaped") and state.ruleset.strength(unit)]
    if request.method == "POST":
        ticked = request.POST.getlist("units")
        try:
            return redirect("table", _send(request, visit, BringSurvivors.out_of(state, ticked)))
        except Refusal as refusal:
            fault = as_text(refusal.reason)
    others = visit.battle.owner.battles.filter(ruleset=visit.battle.ruleset, deleted_at=None).exclude(uid=battle_id)
    sequel_name = (_("After %(name)s") % {"name": state.battle.name})[: limits.NAME_LENGTH]
    context = {
        **_ticks(visit, [unit.id for unit in living], ticked, fault),
        "others": others.order_by("-played_at"),
        "name": request.POST.get("name", sequel_name),
        "to": request.POST.get("to", ""),
        "key": secrets.token_hex(8),
    }
    return render(request, "report/survivors.html", context, status=400 if fault else 200)


def _send(request: HttpRequest, visit: Visit, command: BringSurvivors) -> str:
    """The id of the battle they went to."""
    battle, to = visit.battle, one_line(request.POST.get("to", ""))
    if to in NEW_GROUNDS:
        name = NAME.read(request.POST.get("name", ""))
        return aftermath.start_sequel(battle, visit.current.state, command, name, same_ground=to == "same").uid
    other = get_object_or_404(battle.owner.battles, uid=to, ruleset=battle.ruleset, deleted_at=None)
    aftermath.send_survivors(command, other, request.POST.get("key", ""))
    return other.uid


@require_http_methods(["GET", "HEAD", "POST"])
def save_units(request: HttpRequest, battle_id: str) -> HttpResponse:
    """To the library, or with a `separator` to a file."""
    visit = visit_as_gm(request, battle_id)
    state, owner, fault = visit.current.state, visit.battle.owner, ""
    ticked, keep_wounds = list(state.units), "keep_wounds" in request.POST
    if request.method == "POST":
        ticked = request.POST.getlist("units")
        try:
            units = library.off_the_field(state, ticked, keep_wounds=keep_wounds)
            if "separator" in request.POST:
                return roster_download(state.ruleset, units, request.POST["separator"], state.battle.name)
            library.add(owner, state.ruleset.key, units)
        except Refusal as refusal:
            fault = as_text(refusal.reason)
        else:
            saved = ngettext("%(count)s unit saved.", "%(count)s units saved.", len(units))
            messages.info(request, saved % {"count": len(units)})
            return redirect("library", state.ruleset.key)
    context = {
        **_ticks(visit, list(state.units), ticked, fault),
        "keep_wounds": keep_wounds,
        "known": set(library.entries(owner, state.ruleset.key).values_list("name", flat=True)),
    }
    return render(request, "library/save.html", context, status=400 if fault else 200)


def _ticks(visit: Visit, offered: list[str], ticked: list[str], fault: str) -> dict[str, object]:
    """What `report/ticks.html` needs."""
    shown = set(offered)
    rows = [(unit, card, FATES[unit.fate]) for unit, card in visit.perspective.cards if unit.id in shown]
    return {**visit.about, "rows": rows, "ticked": set(ticked), "fault": fault}
