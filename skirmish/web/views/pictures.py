"""A battle's background picture, in and out."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles import pictures
from skirmish.battles.replaying import start_of_play
from skirmish.rules.commands.pictures import SetPicture
from skirmish.rules.engine import authorise
from skirmish.web.uploads import uploaded_file
from skirmish.web.views.commands import carry_out
from skirmish.web.visits import visit_battle


@require_POST
def upload_picture(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    stored: list[str] = []

    def set_picture() -> SetPicture:
        authorise(visit.actor, for_players=False)
        _name, data = uploaded_file(request)
        picture = pictures.re_encode(data)
        stored.append(pictures.store(picture))
        return SetPicture(file=stored[0], aspect=picture.width / picture.height)

    response = carry_out(request, visit, set_picture)
    if stored and response.status_code != 200:
        pictures.discard(stored[0])
    return response


@require_safe
def show_picture(request: HttpRequest, battle_id: str, file: str) -> HttpResponse:
    """The battle's picture, or one that this viewer's replay shows. With its name in the address it can be cached."""
    visit = visit_battle(request, battle_id)
    picture, first = visit.perspective.setting.picture, 1 if visit.actor.is_gm else start_of_play(visit.battle)
    may_see = (picture and picture.file == file) or pictures.was_shown(visit.battle, file, since=first)
    if not (may_see and (path := pictures.path_of(file)).is_file()):
        raise Http404
    return HttpResponse(path.read_bytes(), "image/webp", headers={"Cache-Control": "private, max-age=604800"})
