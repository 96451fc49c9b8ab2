"""A battle's background picture, in and out."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles.picture_use import was_shown
from skirmish.battles.replay import start_of_play
from skirmish.pictures import store
from skirmish.rules.commands.pictures import SetPicture
from skirmish.rules.engine.execution import authorise
from skirmish.web.access.requests import open_battle
from skirmish.web.uploads import uploaded_file
from skirmish.web.views.commands import carry_out


@require_POST
def upload_picture(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    stored: list[str] = []

    def set_picture() -> SetPicture:
        authorise(access.actor, for_players=False)
        _name, data = uploaded_file(request)
        picture = store.re_encode(data)
        stored.append(store.store(picture))
        return SetPicture(file=stored[0], aspect=picture.width / picture.height)

    response = carry_out(request, access, set_picture)
    if stored and response.status_code != 200:
        store.discard(stored[0])
    return response


@require_safe
def show_picture(request: HttpRequest, battle_id: str, file: str) -> HttpResponse:
    """The battle's picture, or one that this viewer's replay shows. With its name in the address it can be cached."""
    access = open_battle(request, battle_id)
    picture, first = access.perspective.setting.picture, 1 if access.actor.is_gm else start_of_play(access.battle)
    may_see = (picture and picture.file == file) or was_shown(access.battle, file, since=first)
    if not (may_see and (path := store.path_of(file)).is_file()):
        raise Http404
    return HttpResponse(path.read_bytes(), "image/webp", headers={"Cache-Control": "private, max-age=604800"})
