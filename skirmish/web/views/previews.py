"""Previews: what a command would come to, and the ruler's reading."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from skirmish.rules.commands.moves import Move
from skirmish.rules.engine.execution import preview, read_command
from skirmish.rules.engine.inputs import Waypoints
from skirmish.rules.engine.refusals import Malformed, Refusal
from skirmish.rules.movement.ruler import measure
from skirmish.rules.words import Value, _
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.presenters.areas import aimed_drawing
from skirmish.web.presenters.overlays import route_drawing
from skirmish.web.rendering.wording import as_text
from skirmish.web.views.commands import command_fields, refused


@require_safe
def preview_command(request: HttpRequest, battle_id: str) -> HttpResponse:
    """What a command would come to. A refusal here is an answer and not a failure, so it comes with status 200."""
    access = open_battle(request, battle_id)
    state = access.loaded.state
    try:
        fields = command_fields(request)
        result = preview(state, access.actor, read_command(state, access.actor, fields))
    except Refusal as refusal:
        return _preview(request, access, [refusal.reason], "", ok=False)
    drawing, lines = "", result.lines
    if result.route:
        mover = access.perspective.units.get(fields.get("unit", ""))
        route = route_drawing(access.perspective.setting.grid, result.route, mover.size if mover else 1)
        drawing = render_to_string("map/route.html", route)
        wants_danger = mover and fields.get("danger") and fields["command"] == Move.verb
        if mover and wants_danger and (danger := access.seat_actions.danger(mover.id, result.route.end)):
            lines += tuple(danger.lines(result.route.end))
    elif result.area:
        drawing = render_to_string("map/aim.html", aimed_drawing(access.perspective, result.area))
    return _preview(request, access, lines, drawing, ok=True)


@require_safe
def show_ruler(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    try:
        ends = Waypoints(_("Ends")).read(request.GET.get("ends", ""))
        if len(ends) != 2:
            raise Malformed("bad-field", _("A ruler has two ends."), "ends")
        reading = measure(access.loaded.state, access.actor.viewpoint, *ends)
    except Refusal as refusal:
        return refused(access, refusal)
    drawing = render_to_string("map/ruler.html", {"reading": reading})
    return _preview(request, access, reading.lines, drawing, ok=reading.in_sight)


def _preview(
    request: HttpRequest, access: BattleAccess, lines: Iterable[Value], drawing: str, *, ok: bool
) -> HttpResponse:
    """A partial for htmx, and JSON for any other client."""
    texts = [as_text(line, access.perspective.setting.measure) for line in lines]
    answer = {"ok": ok, "lines": texts, "drawing": drawing}
    return render(request, "table/preview.html", answer) if "HX-Request" in request.headers else JsonResponse(answer)
