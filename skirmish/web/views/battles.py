"""A GM's list of battles."""

from contextlib import ExitStack
from tempfile import TemporaryFile

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from skirmish.accounts.sign_in import is_owner
from skirmish.battles import collection
from skirmish.battles.battle_files import export_to
from skirmish.battles.commands import CHANCE, create
from skirmish.battles.models import Battle
from skirmish.campaigns import collection as campaigns
from skirmish.examples import EXAMPLES
from skirmish.formats.battle_file import SUFFIX
from skirmish.rules import limits
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.new_battle import new_battle, opposing_sides
from skirmish.rules.registry import RULESETS
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.words import Phrase
from skirmish.web.access.requests import own_battle, signed_in
from skirmish.web.downloads import archive_download
from skirmish.web.error_page import error_page
from skirmish.web.forms.battles import BattleForm, BinForm
from skirmish.web.progress import tracking
from skirmish.web.rendering.wording import as_text


@login_required(redirect_field_name=None)
def list_battles(request: HttpRequest) -> HttpResponse:
    battles = signed_in(request).battles.select_related("chapter__campaign").order_by("-played_at")
    context = {
        "campaigns": signed_in(request).campaigns.all(),
        "battles": [_listed(battle) for battle in battles if not battle.deleted_at],
        "deleted": [battle for battle in battles if battle.deleted_at],
        "last_deleted_at": max((battle.deleted_at for battle in battles if battle.deleted_at), default=None),
        "is_owner": is_owner(request.user),
        "examples": EXAMPLES.values(),
    }
    return render(request, "pages/battles.html", context)


def _listed(battle: Battle) -> tuple[Battle, Ruleset | None, Phrase | None]:
    """A battle with its ruleset, or else with the reason that it has none."""
    ruleset = RULESETS.get(battle.ruleset)
    return battle, ruleset, None if ruleset else RULESETS.why_unavailable(battle.ruleset)


@login_required(redirect_field_name=None)
def create_battle(request: HttpRequest) -> HttpResponse:
    """With `campaign` in the query, the battle is prepared for that one."""
    wanted, owner = one_line(request.GET.get("campaign", "")), signed_in(request)
    campaign = get_object_or_404(owner.campaigns, uid=wanted) if wanted else None
    rulesets = [RULESETS[campaign.ruleset]] if campaign else list(RULESETS.values())
    form = BattleForm(request.POST if request.method == "POST" else None, rulesets)
    if not form.is_valid():
        context = {
            "form": form,
            "other_form": BattleForm(None, rulesets, in_feet=not form.is_in_feet),
            "rulesets": rulesets,
        }
        return render(request, "pages/new_battle.html", context, status=400 if form.is_bound else 200)
    settings = form.battle()
    state = new_battle(settings, opposing_sides(settings, form.cleaned_data["sides"], CHANCE), CHANCE)
    battle = create(owner, Outcome(state))
    if campaign:
        try:
            campaigns.add_battle(campaign, battle)
        except Refusal as refusal:
            messages.error(request, as_text(refusal.reason))
            return redirect("battles")
    return redirect(reverse("table", args=[battle.uid], fragment="draw"))


@require_POST
def open_example(request: HttpRequest, key: str) -> HttpResponse:
    if key not in EXAMPLES:
        raise Http404
    return redirect("table", collection.add_example(signed_in(request), key, as_text).uid)


@require_POST
def copy_battle(request: HttpRequest, battle_id: str) -> HttpResponse:
    battle = own_battle(request, battle_id)
    name = (_("Copy of %(name)s") % {"name": battle.name})[: limits.NAME_LENGTH]
    return redirect("table", collection.copy(battle, name, with_units=request.POST.get("only") != "plan").uid)


@require_safe
def download_battle(request: HttpRequest, battle_id: str) -> HttpResponseBase:
    battle = own_battle(request, battle_id)
    with ExitStack() as unsent, tracking(request) as progress:
        try:
            export_to(file := unsent.enter_context(TemporaryFile()), battle, progress)
        except Refusal as refusal:
            return error_page(request, 422, _("The battle cannot be exported"), as_text(refusal.reason))
        unsent.pop_all()
    return archive_download(file, battle.name, SUFFIX.removeprefix("."), untitled=battle.uid)


@require_POST
def delete_battle(request: HttpRequest, battle_id: str) -> HttpResponse:
    try:
        campaigns.require_group_elsewhere(battle := own_battle(request, battle_id))
    except Refusal as refusal:
        messages.error(request, as_text(refusal.reason))
        return redirect("battles")
    collection.delete(battle)
    messages.info(request, _("“%(name)s” is in the bin, below.") % {"name": battle.name})
    return redirect("battles")


@require_POST
def restore_battle(request: HttpRequest, battle_id: str) -> HttpResponse:
    collection.restore(own_battle(request, battle_id))
    return redirect("battles")


@require_POST
def empty_bin(request: HttpRequest) -> HttpResponse:
    collection.empty_bin(signed_in(request), BinForm(request.POST).seen_until())
    return redirect("battles")
