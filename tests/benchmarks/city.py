"""A city as Watabou's generator writes it: crooked houses in blocks of four, with roads between and a wall around."""

import math
import random

import shapely
from shapely import affinity

from tests.formats.maps.files import as_file, ribbons, town

BLOCK_M, LOT_M = 32, 12


def city(houses):
    dice, across = random.Random(houses), math.ceil(math.sqrt(houses / 4))
    size = across * BLOCK_M
    lines = range(0, size + 1, BLOCK_M)
    roads = [*([[at, 0], [at, size]] for at in lines), *([[0, at], [size, at]] for at in lines)]
    rampart = shapely.box(0, 0, size, size).buffer(20, quad_segs=3).exterior.coords[:-1]
    document = town(ribbons("roads", 6, *roads), ribbons("walls", 7.6, [rampart], kind="Polygon"), houses=())
    buildings = next(each for each in document["features"] if each["id"] == "buildings")
    for number in range(houses):
        block, lot = divmod(number, 4)
        x, y = block % across * BLOCK_M + 5 + lot % 2 * LOT_M, block // across * BLOCK_M + 5 + lot // 2 * LOT_M
        house = shapely.box(x, y, x + dice.uniform(7, 10), y + dice.uniform(7, 10))
        buildings["coordinates"].append([affinity.rotate(house, dice.uniform(-10, 10)).exterior.coords[:-1]])
    return as_file(document)
