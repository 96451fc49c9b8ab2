"""Watabou's Dwellings: one house with all its floors, alone on a map."""

import math
from dataclasses import replace

from skirmish.formats.maps.draft import Draft, check_squares
from skirmish.formats.maps.dwelling_file import read_house
from skirmish.formats.maps.dwelling_plan import Site, add_house
from skirmish.formats.maps.dwelling_routes import route_warnings
from skirmish.formats.maps.grid_fit import fit_grid
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.geometry.shapes import Points, rectangle
from skirmish.rules import limits
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.words import _

SQUARE_M = 3.0
# Squares of open ground on each side of the house.
MARGIN = 3


class Dwelling(MapSource):
    """The reader of a house from Dwellings."""

    format = "watabou-dwelling"
    format_title = _("Watabou dwelling")
    questions = ("square_m",)

    @staticmethod
    def recognises(document: Json) -> bool:
        return "floors" in document

    def __init__(self, document: Json) -> None:
        self.house = read_house(document)
        self.title = (self.house.file.name or "").strip()
        check_squares(*self.house.size)

    @property
    def defaults(self) -> Options:
        return Options(square_m=SQUARE_M)

    def draft(self, options: Options) -> Draft:
        square_m = options.square_m
        width, height = ((each + 2 * MARGIN) * square_m for each in self.house.size)
        draft = Draft(size_m=(width, height), cell_m=_cell_m(square_m), ground="grass")
        grid = fit_grid(draft, options).battle.grid
        site = Site(self.house, grid, square_m, (MARGIN * square_m, MARGIN * square_m))
        add_house(draft, site, "")
        draft.warnings += route_warnings(fit_grid(draft, options).field, site)
        # The stairs are set on this grid's cells, so it must not be changed for a door's sake.
        doors = frozenset(each.id for each in draft.all(Opening))
        return replace(draft, passable=doors, zones=(_yard(site), draft.all(Building)[0].points))

    def figures(self, draft: Draft) -> Json:
        floors = self.house.file.floors
        rooms = [room for floor in floors for room in floor.rooms or ()]
        doors = [door for floor in floors for door in floor.doors or ()]
        walls = sum(len(storey.walls) for storey in self.house.storeys)
        return {
            "size_cells": list(self.house.size),
            "walls": walls,
            "wall_length_cells": walls,
            "buildings": len(draft.all(Building)),
            "floors": len(floors),
            "rooms": len(rooms),
            "doors": len(doors) + 1,
            "doors_without_leaf": sum(door.kind == "doorway" for door in doors),
            "windows": sum(len(floor.windows or ()) for floor in floors),
            "stairs": len(self.house.flights),
            "lights": sum(bool(room.light) for room in rooms),
            "title": self.title,
        }


def _cell_m(square_m: float) -> float:
    """A square is divided into cells of about a metre, and at least two a side if they can be that small."""
    return square_m / min(max(2, round(square_m)), math.floor(square_m / limits.CELL_M.low))


def _yard(site: Site) -> Points:
    """The ground on the front door's side of the house, a square away from it."""
    left, top, right, bottom = site.house.bounds
    yards = {
        (0, -1): (left, top - MARGIN, right, top - 1),
        (1, 0): (right + 1, top, right + MARGIN, bottom),
        (0, 1): (left, bottom + 1, right, bottom + MARGIN),
        (-1, 0): (left - MARGIN, top, left - 1, bottom),
    }
    return site.points_m(rectangle(*yards[site.house.front_door.heading]))
