"""Which pictures and tiles a browser may fetch: those that its table shows, or a step of a replay that it may watch."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from django.http import HttpRequest

from skirmish.battles.picture_use import was_shown
from skirmish.pictures.tiles import Place, Tile, tiles_of
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.grants import AS_SPECTATOR
from skirmish.web.access.requests import BattleAccess, grants_of, open_battle
from skirmish.web.access.viewpoints import open_viewpoints
from skirmish.web.render_cache import render_cache_of
from skirmish.web.replays import NotStarted, Replay


def viewers_in(request: HttpRequest, battle_id: str) -> list[BattleAccess]:
    """All that a browser may be. A picture's address names no seat, since a side's pages share their HTML."""
    access, grants = open_battle(request, battle_id), grants_of(request)
    if access.actor.is_gm or request.GET.get("as"):
        return [access]
    names = [*(seat.uid for seat in access.checker.held_seats(grants)), AS_SPECTATOR]
    return [replace(access, viewer=viewer) for name in names if (viewer := access.checker.admit(grants, name))]


def may_see_whole(access: BattleAccess, file: str) -> bool:
    """Never while there is ground that the viewer does not know, even if the picture was public before."""
    if not (view := next((each for each in _present_views(access) if each.explored is None), None)):
        return False
    pictures = (view.setting.picture, *(floor.picture for floor in view.plan.floors))
    if any(each and each.file == file for each in pictures):
        return True
    with suppress(NotStarted):
        return was_shown(access.battle, file, since=Replay(access, "").first)
    return False


def shown_tile(viewers: Sequence[BattleAccess], place: Place, key: str) -> Tile | None:
    for view in _views(viewers):
        for laid in view.masked_pictures:
            for tile in tiles_of(laid, view.explored, only=place) if view.explored else ():
                if tile.key == key:
                    return tile
    return None


def _views(viewers: Sequence[BattleAccess]) -> Iterator[Perspective]:
    """The likeliest come first. History is read through only for a page that has fallen behind."""
    replays = []
    for access in viewers:
        yield from _present_views(access)
        with suppress(NotStarted):
            replays += [Replay(access, viewpoint) for viewpoint in open_viewpoints(access)]
    for replay in replays:
        yield from replay.latest_watched()
    for replay in replays:
        yield from replay.ways_it_was_masked()


def _present_views(access: BattleAccess) -> Iterator[Perspective]:
    cache = render_cache_of(access.battle.uid)
    return (cache.perspective(access.loaded.state, viewpoint) for viewpoint in open_viewpoints(access))
