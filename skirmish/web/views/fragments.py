"""The table's fragments, for a client that fetches them. The page follows them on its socket instead."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from skirmish.web import fragments
from skirmish.web.access.requests import open_battle


@require_safe
def show_card(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.card(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_danger(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.danger(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_units(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.units_in_sight(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_tools(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.tool_forms(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_properties(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.properties(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_settings(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.settings_forms(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_area_form(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.area_form(open_battle(request, battle_id), request.GET.dict()))


@require_safe
def show_several(request: HttpRequest, battle_id: str) -> HttpResponse:
    return HttpResponse(fragments.several(open_battle(request, battle_id), request.GET.dict()))
