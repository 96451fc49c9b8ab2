"""The pictures of a battle's map and floors, in and out, and what other pictures' views share with them."""

from collections.abc import Callable
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.picture_use import was_shown
from skirmish.battles.replay import start_of_play
from skirmish.pictures import store
from skirmish.rules.commands.pictures import SetPicture
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import authorise
from skirmish.web.access.requests import BattleAccess, open_battle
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
    access = open_battle(request, battle_id)
    view, first = access.perspective, 1 if access.actor.is_gm else start_of_play(access.battle)
    pictures = (view.setting.picture, *(floor.picture for floor in view.plan.floors))
    may_see = any(each and each.file == file for each in pictures) or was_shown(access.battle, file, since=first)
    if not may_see:
        raise Http404
    return picture_response(file)


def picture_response(file: str) -> HttpResponse:
    """With its name in the address, a picture can be cached."""
    if not (path := store.path_of(file)).is_file():
        raise Http404
    return HttpResponse(path.read_bytes(), "image/webp", headers={"Cache-Control": "private, max-age=604800"})
