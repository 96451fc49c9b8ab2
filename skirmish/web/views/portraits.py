"""Units' portraits, in a battle and in the library, in and out."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.picture_use import was_portrait_shown
from skirmish.battles.replay import start_of_play
from skirmish.library import units as library
from skirmish.pictures import store
from skirmish.rules.commands.portraits import SetPortrait
from skirmish.rules.engine.execution import preview
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.access.grants import AS_SPECTATOR
from skirmish.web.access.requests import BattleAccess, grants_of, open_battle, signed_in
from skirmish.web.access.viewpoints import open_viewpoints
from skirmish.web.uploads import refused_upload, uploaded_file
from skirmish.web.views.pictures import carry_out_storing, picture_response


@require_POST
def upload_portrait(request: HttpRequest, battle_id: str) -> HttpResponse:
    access, unit = open_battle(request, battle_id), request.POST.get("unit", "")

    def set_portrait(stored: list[str]) -> SetPortrait:
        preview(access.loaded.state, access.actor, SetPortrait(unit=unit))  # Refuses before the picture is read.
        stored.append(store.store(_uploaded_portrait(request)))
        return SetPortrait(unit=unit, file=stored[0])

    return carry_out_storing(request, access, set_portrait)


@require_safe
def show_portrait(request: HttpRequest, battle_id: str, file: str) -> HttpResponse:
    """A portrait that this browser is shown, at the table or in a replay. Any other is as one that does not exist."""
    access = open_battle(request, battle_id)
    first = 1 if access.actor.is_gm else start_of_play(access.battle)
    if not was_portrait_shown(access.battle, access.loaded, file, _viewpoints(request, access), since=first):
        raise Http404
    return picture_response(file)


@require_POST
def upload_library_portrait(request: HttpRequest, key: str, unit_id: str) -> HttpResponse:
    entry = get_object_or_404(library.owned_by(signed_in(request), key), uid=unit_id)
    try:
        with store.storing(_uploaded_portrait(request)) as file:
            library.set_portrait(entry, file)
    except Refusal as refusal:
        return refused_upload(refusal)
    return JsonResponse({})


@require_safe
def show_library_portrait(request: HttpRequest, key: str, file: str) -> HttpResponse:
    if not signed_in(request).library.filter(ruleset=key, portrait=file).exists():
        raise Http404
    return picture_response(file)


def _uploaded_portrait(request: HttpRequest) -> store.Encoded:
    _name, data = uploaded_file(request)
    return store.re_encode(data, as_portrait=True)


def _viewpoints(request: HttpRequest, access: BattleAccess) -> set[str]:
    """All that are open to this browser. It may hold several seats, and a picture's address names none of them."""
    grants, checker = grants_of(request), access.checker
    viewpoints = {*open_viewpoints(access), *(seat.side for seat in checker.held_seats(grants))}
    if spectator := checker.admit(grants, AS_SPECTATOR):
        viewpoints.add(spectator.actor.viewpoint)
    return viewpoints
