"""The pictures of the map and its floors as layers of tiles, for a viewpoint that does not know all the ground."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.urls import reverse

from skirmish.geometry.grid import GROUND
from skirmish.pictures.tiles import Tile, tiles_of
from skirmish.rules.records.pictures import LaidPicture
from skirmish.rules.records.plan import Floor
from skirmish.rules.visibility.explored_ground import ExploredGround
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.rendering.frames import Layer, Part, Section


class TileView(NamedTuple):
    """Its id outlasts its address, so that a browser shows the old tile until the new one has arrived."""

    id: str
    level: int
    tile: Tile


def tile_address(battle_id: str, tile: Tile) -> str:
    return reverse("tile", args=[battle_id, tile.col, tile.row, tile.key])


def tile_sections(battle_id: str, perspective: Perspective) -> list[Section]:
    pictures = perspective.masked_pictures
    floors = [floor for floor in perspective.plan.floors if floor.picture] if pictures else []
    return [Section(_tiles, battle_id, pictures, perspective.explored if pictures else None), Section(_grids, floors)]


def _tiles(battle_id: str, pictures: Sequence[LaidPicture], ground: ExploredGround | None) -> Iterator[Layer[Any]]:
    def part(view: TileView) -> Part:
        data = {"picture": view.tile.picture, "level": view.level, "address": tile_address(battle_id, view.tile)}
        return Part(view.id, "map/tile.html", data)

    views = [
        TileView(f"tile-{laid.holder}-{tile.col}-{tile.row}", laid.level, tile)
        for laid in pictures
        for tile in (tiles_of(laid, ground) if ground else ())
    ]
    for name, is_ground in ("ground_tiles", True), ("storey_tiles", False):
        sources = [each for each in views if (each.level == GROUND) == is_ground]
        yield Layer(name, sources, part, is_svg=True, is_translated=False)


def _grids(floors: Sequence[Floor]) -> Iterator[Layer[Any]]:
    """A floor's own grid lies under its tiles."""
    parts = [Part(f"grid-{floor.id}", "map/storey_grid.html", {"floor": floor}) for floor in floors]
    yield Layer("storey_grids", parts, is_svg=True, is_translated=False)
