"""Tiles: the squares of a picture, each with only the pixels that lie on explored ground."""

import io
import math
import threading
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from functools import lru_cache
from hashlib import blake2s
from itertools import product

import numpy as np
import shapely
from cachetools import LRUCache, cached
from PIL import Image
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.cell_masks import Box
from skirmish.geometry.rooms import tidied
from skirmish.geometry.shapes import Points
from skirmish.pictures import store
from skirmish.pictures.squares import OVERLAP, SIDE, square
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.pictures import LaidPicture
from skirmish.rules.visibility.explored_ground import ExploredGround

CACHED_TILES = 4096
CACHED_BYTES = 32 * 1024**2
# Explored ground this near a tile is looked at, so that no rounding decides what touches it.
NEAR_M = 0.1

Place = tuple[int, int]


@dataclass(frozen=True)
class Tile:
    """The known `area` of one square. Its `key` follows from that and from the picture's name and place, not pixels."""

    key: str
    col: int
    row: int
    # The stored file, with the rectangle of the map that this square covers.
    picture: Picture = field(compare=False)
    area: BaseGeometry = field(compare=False)


def tiles_of(laid: LaidPicture, ground: ExploredGround, only: Place | None = None) -> list[Tile]:
    """The tiles that show anything, or `only` the one in that column and row."""
    try:
        size = _size_of(laid.picture.file)
    except OSError:
        return []
    across, down = (range(math.ceil(each / SIDE)) for each in size)
    places = [place for place in product(across, down) if only in (None, place)]
    if not places:
        return []
    boxes = shapely.box(*np.transpose([_box(laid.picture, size, place) for place in places]))
    reach = shapely.total_bounds(boxes) + np.array([-1, -1, 1, 1]) * NEAR_M
    blocks = list(ground.blocks(laid.level, tuple(reach.tolist())).values())
    shapes: list[bytes] = [block.wkb for block in blocks]
    touching: dict[Place, list[bytes]] = {}
    for box, block in sorted(shapely.STRtree(blocks).query(boxes, "intersects").T.tolist()):
        touching.setdefault(places[box], []).append(shapes[block])
    tiles = (_tile(laid.picture, laid.outline, size, place, tuple(near)) for place, near in touching.items())
    return [tile for tile in tiles if tile]


@cached(LRUCache(CACHED_BYTES, len), lock=threading.Lock())
def encoded(tile: Tile) -> bytes:
    """As WebP. Unknown pixels are wiped first, or the encoder would let them tint their neighbours."""
    pixels = np.asarray(square(tile.picture.file, tile.col * SIDE, tile.row * SIDE))
    known = Image.fromarray(pixels * _pixels_within(tile.area, tile.picture, pixels.shape)[..., None])
    known.save(written := io.BytesIO(), "WEBP", quality=88, method=0)
    return written.getvalue()


@lru_cache(256)
def _size_of(file: str) -> tuple[int, int]:
    with Image.open(store.path_of(file), formats=["WEBP"]) as picture:
        return picture.size


def _box(picture: Picture, size: tuple[int, int], place: Place) -> Box:
    left, top = place[0] * SIDE, place[1] * SIDE
    right, bottom = min(left + SIDE + OVERLAP, size[0]), min(top + SIDE + OVERLAP, size[1])
    across, down = picture.width_m / size[0], picture.height_m / size[1]
    x, y = picture.x_m, picture.y_m
    return x + left * across, y + top * down, x + right * across, y + bottom * down


@lru_cache(CACHED_TILES)
def _tile(
    picture: Picture, outline: Points | None, size: tuple[int, int], place: Place, blocks: Sequence[bytes]
) -> Tile | None:
    left, top, right, bottom = box = _box(picture, size, place)
    area = shapely.union_all(shapely.from_wkb(blocks)).intersection(shapely.box(*box))
    area = tidied(area.intersection(shapely.make_valid(shapely.Polygon(outline))) if outline else area)
    if area.is_empty:
        return None
    covered = Picture(file=picture.file, x_m=left, y_m=top, width_m=right - left, height_m=bottom - top)
    key = blake2s(repr((astuple(covered), place)).encode() + area.wkb, digest_size=16).hexdigest()
    return Tile(key, *place, covered, area)


def _pixels_within(area: BaseGeometry, covered: Picture, shape: Sequence[int]) -> np.ndarray:
    """By row and column, 1 where a pixel's centre is in the area. Pillow would fill the pixels round its edge too."""
    height, width = shape[:2]
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
    corners = (corners - (covered.x_m, covered.y_m)) * (width / covered.width_m, height / covered.height_m) - 0.5
    is_edge = ring[:-1] == ring[1:]
    starts, ends = corners[:-1][is_edge], corners[1:][is_edge]
    each_row = np.arange(height)[:, None]
    rows, edges = np.nonzero((starts[:, 1] <= each_row) != (ends[:, 1] <= each_row))
    (x0, y0), (x1, y1) = starts[edges].T, ends[edges].T
    cols = np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0)).clip(0, width).astype(int)
    crossings = np.zeros((height, width + 1), np.uint8)
    np.bitwise_xor.at(crossings, (rows, cols), 1)
    return np.bitwise_xor.accumulate(crossings, axis=1)[:, :width]
