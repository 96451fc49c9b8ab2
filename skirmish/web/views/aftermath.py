"""What becomes of a battle's units: they go on to another battle, into the library or into a file."""

import secrets

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from skirmish.battles import aftermath
from skirmish.campaigns import roster
from skirmish.campaigns.collection import chapter_of
from skirmish.library import units as library
from skirmish.rules import limits
from skirmish.rules.commands.reinforcements import BringSurvivors, survivors
from skirmish.rules.commands.setup import NAME
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import FATES
from skirmish.rules.ruleset import ruleset_of
from skirmish.web.access.requests import BattleAccess, open_as_gm
from skirmish.web.downloads import roster_download
from skirmish.web.rendering.wording import as_text

NEW_GROUNDS = ("same", "blank")


@require_http_methods(["GET", "HEAD", "POST"])
def send_survivors(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    state, error, chapter = access.loaded.state, "", chapter_of(access.battle)
    # A campaign brings its own units along, and would then have each twice.
    party = {each.uid for each in roster.as_it_stands(chapter.campaign)} if chapter else set()
    living = [unit for unit in survivors(state) if unit.id not in party]
    ticked = [unit.id for unit in living if unit.fate in ("", "escaped") and state.ruleset.strength(unit)]
    if request.method == "POST":
        ticked = [each for each in request.POST.getlist("units") if each not in party]
        try:
            return redirect("table", _transfer(request, access, BringSurvivors.out_of(state, ticked)))
        except Refusal as refusal:
            error = as_text(refusal.reason)
    others = access.battle.owner.battles.filter(ruleset=access.battle.ruleset, deleted_at=None).exclude(uid=battle_id)
    sequel_name = (_("After %(name)s") % {"name": state.battle.name})[: limits.NAME_LENGTH]
    context = {
        **_checklist(access, [unit.id for unit in living], ticked, error),
        "has_party": bool(party),
        "others": others.order_by("-played_at"),
        "name": request.POST.get("name", sequel_name),
        "to": request.POST.get("to", ""),
        "key": secrets.token_hex(8),
    }
    return render(request, "report/survivors.html", context, status=400 if error else 200)


def _transfer(request: HttpRequest, access: BattleAccess, command: BringSurvivors) -> str:
    """Sends the survivors to a new or an existing battle, and returns its id."""
    battle, to = access.battle, one_line(request.POST.get("to", ""))
    if to in NEW_GROUNDS:
        name = NAME.read(request.POST.get("name", ""))
        return aftermath.start_sequel(battle, access.loaded.state, command, name, same_ground=to == "same").uid
    other = get_object_or_404(battle.owner.battles, uid=to, ruleset=battle.ruleset, deleted_at=None)
    aftermath.send_survivors(command, other, request.POST.get("key", ""))
    return other.uid


@require_http_methods(["GET", "HEAD", "POST"])
def save_units(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Saves a battle's units to the library or, with a `separator`, to a file."""
    access = open_as_gm(request, battle_id)
    state, owner, error = access.loaded.state, access.battle.owner, ""
    ticked, keep_wounds = list(state.units), "keep_wounds" in request.POST
    if request.method == "POST":
        ticked = request.POST.getlist("units")
        try:
            units = library.from_battle(state, ticked, keep_wounds=keep_wounds)
            if "separator" in request.POST:
                return roster_download(ruleset_of(state), units, request.POST["separator"], state.battle.name)
            library.add(owner, state.ruleset.key, units)
        except Refusal as refusal:
            error = as_text(refusal.reason)
        else:
            saved = ngettext("%(count)s unit saved.", "%(count)s units saved.", len(units))
            messages.info(request, saved % {"count": len(units)})
            return redirect("library", state.ruleset.key)
    context = {
        **_checklist(access, list(state.units), ticked, error),
        "keep_wounds": keep_wounds,
        "known": set(library.owned_by(owner, state.ruleset.key).values_list("name", flat=True)),
    }
    return render(request, "library/save.html", context, status=400 if error else 200)


def _checklist(access: BattleAccess, offered: list[str], ticked: list[str], error: str) -> dict[str, object]:
    """The context of `report/ticks.html`."""
    shown = set(offered)
    rows = [(unit, card, FATES[unit.fate]) for unit, card in access.perspective.cards if unit.id in shown]
    return {**access.about, "rows": rows, "ticked": set(ticked), "fault": error}
