"""The pictures of a battle's map and floors, in and out, and what other pictures' views share with them."""

from collections.abc import Callable
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from skirmish.pictures import squares, store, tiles
from skirmish.rules.commands.pictures import SetPicture
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import authorise
from skirmish.rules.visibility.explored_ground import has_unexplored
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.shown_pictures import may_see_whole, shown_tile, viewers_in
from skirmish.web.uploads import uploaded_file
from skirmish.web.views.commands import carry_out


@require_POST
def upload_picture(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)

    def set_picture(stored: list[str]) -> SetPicture:
        authorise(access.actor, for_players=False)
        _name, data = uploaded_file(request)
        picture = store.re_encode(data)
        stored.append(store.store(picture))
        return SetPicture(file=stored[0], aspect=picture.width / picture.height, floor=request.POST.get("floor", ""))

    return carry_out_storing(request, access, set_picture)


def carry_out_storing(
    request: HttpRequest, access: BattleAccess, make_command: Callable[[list[str]], Command]
) -> HttpResponse:
    """`make_command` adds each picture that it stores to a list. They are discarded if the command is refused."""
    stored: list[str] = []
    response = carry_out(request, access, partial(make_command, stored))
    if response.status_code != 200:
        for file in stored:
            store.discard(file)
    return response


@require_safe
def show_picture(request: HttpRequest, battle_id: str, file: str) -> HttpResponse:
    """The picture of the map or of a floor, or one that this viewer's replay shows."""
    viewers = viewers_in(request, battle_id)
    if not any(may_see_whole(access, file) for access in viewers):
        raise Http404
    if has_unexplored(viewers[0].loaded.state):
        # The GM's page asks for it before the players' ask for its tiles.
        squares.cut_in_background(file)
    return picture_response(file)


@require_safe
def show_tile(request: HttpRequest, battle_id: str, col: int, row: int, key: str) -> HttpResponse:
    if not (tile := shown_tile(viewers_in(request, battle_id), (col, row), key)):
        raise Http404
    try:
        return _cacheable(tiles.encoded(tile))
    except squares.NotCut:
        return HttpResponse(status=503)


def picture_response(file: str) -> HttpResponse:
    if not (path := store.path_of(file)).is_file():
        raise Http404
    return _cacheable(path.read_bytes())


def _cacheable(webp: bytes) -> HttpResponse:
    """What an address names never changes."""
    return HttpResponse(webp, "image/webp", headers={"Cache-Control": "private, max-age=604800"})
