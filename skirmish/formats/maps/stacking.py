"""Stacks floor plans into buildings. Lengths are in metres.

The ground's plan covers the whole map. Every other floor is only what its walls enclose.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.floor_plan import FloorPlan
from skirmish.formats.maps.outer_walls import OuterWalls
from skirmish.formats.maps.rooms import NEAR_MISS_M, footprints, rim_of, rooms_within, wells_within
from skirmish.geometry.areas import merged, points_of
from skirmish.geometry.grid import GROUND
from skirmish.geometry.levels import FIRST_FLOOR, below, is_cellar, is_upstairs
from skirmish.geometry.shapes import Points, bounds, polygons_in
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.floor_index import towards_ground
from skirmish.rules.records.plan import Building, Floor
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Phrase, _, ngettext

FIRST_CELLAR = below(GROUND)
# Walls enclose a floor when this much of their length lies on it.
ENCLOSED_SHARE = 0.7


@dataclass(frozen=True)
class Storey:
    """A plan on its level. `picture` is the draft's name for its picture."""

    plan: FloorPlan
    picture: str
    roofed: bool = True


class Stacker:
    """Draws storeys, which are keyed by level and have none missing between them, into a draft."""

    def __init__(self, draft: Draft, storeys: Mapping[int, Storey]) -> None:
        self._draft, self._storeys = draft, storeys
        # What is still to be drawn on each level, and the buildings that reach it, each with its outline there.
        self._plans = {level: storey.plan for level, storey in storeys.items()}
        self._built: dict[int, dict[str, shapely.Polygon]] = {level: {} for level in storeys}

    def draw(self) -> None:
        ground = self._plans[GROUND]
        rooms = rooms_within(ground.outer_lines("wall"), ground.bounds)
        areas = self._areas(merged(footprints(rooms)))
        for footprint in self._footprints(rooms, areas):
            self._add_building(footprint)
        for level, parts in areas.items():
            self._add_floors(level, parts)
            self._drop_strays(level)
        for level, plan in self._plans.items():
            plan.draw(self._draft, level, plan.height_m)

    def _areas(self, ground: BaseGeometry) -> dict[int, list[shapely.Polygon]]:
        """The separate parts of each level but the ground, those nearest the ground first."""
        areas: dict[int, list[shapely.Polygon]] = {}
        for level in sorted(self._plans.keys() - {GROUND}, key=abs):
            nearer = towards_ground(level)
            areas[level] = self._parts(level, merged(areas[nearer]) if nearer in areas else ground)
        return areas

    def _parts(self, level: int, neighbour: BaseGeometry) -> list[shapely.Polygon]:
        plan = self._plans[level]
        lines = plan.outer_lines("wall", "railing")
        walls, parts = shapely.MultiLineString(lines), footprints(rooms_within(lines, plan.bounds))
        inner = walls.difference(rim_of(plan.bounds))
        if parts and inner.intersection(merged(parts).buffer(NEAR_MISS_M)).length >= ENCLOSED_SHARE * inner.length:
            return parts
        hull = walls.convex_hull
        if is_cellar(level):
            guesses = [hull, neighbour, shapely.box(*plan.bounds)]
        else:
            # Under a first floor that the ground's rooms do not bear, the building is made to fit.
            is_borne = level != FIRST_FLOOR or hull.intersection(neighbour).area >= hull.area / 2
            guesses = [hull.intersection(neighbour) if is_borne else hull, neighbour]
        guessed: list[shapely.Polygon] = next(filter(None, (footprints([each, *parts]) for each in guesses)), [])
        if guessed:
            self._warn(level, _("Its walls do not close, so its outline is a guess. Check it in the Draw tab."))
        else:
            self._warn(level, _("No walls show where this floor is, so it was left out."))
        return guessed

    def _footprints(
        self, rooms: list[shapely.Polygon], areas: Mapping[int, list[shapely.Polygon]]
    ) -> list[shapely.Polygon]:
        """The ground floors' outlines: the rooms that bear an upper floor or cover a cellar, with those they adjoin."""
        upstairs, cellars = merged(areas.get(FIRST_FLOOR, ())), merged(areas.get(FIRST_CELLAR, ()))
        # What is larger than the whole upper floor, and mostly not beneath it, is a yard.
        rooms = [room for room in rooms if not 0 < upstairs.area < room.area or _share(room, upstairs) > 0.5]
        indoors = merged(footprints(rooms))
        unsupported = [part for part in areas.get(FIRST_FLOOR, ()) if _share(part, indoors) < 0.5]
        candidates = footprints([*rooms, *unsupported])
        chosen = [each for each in candidates if each.intersection(merged([upstairs, cellars])).area]
        if chosen or cellars.is_empty:
            return chosen
        if candidates:
            return candidates[:1]
        # A cellar under open ground still needs a building to belong to.
        cell_m, (x, y) = self._draft.cell_m, cellars.representative_point().coords[0]
        left, top = x // cell_m * cell_m, y // cell_m * cell_m
        return [shapely.box(left, top, left + cell_m, top + cell_m)]

    def _add_building(self, footprint: shapely.Polygon) -> None:
        walls = OuterWalls(self._plans[GROUND], outline := _outline(footprint))
        building = self._draft.add(Building, points=outline, roof_height_m=walls.rest.height_m)
        walls.add_openings(self._draft, building)
        self._plans[GROUND], self._built[GROUND][building.id] = walls.rest, footprint
        if walls.gaps:
            gaps = ngettext(
                "%(count)s gap in the building's outer walls became an open door.",
                "%(count)s gaps in the building's outer walls became open doors.",
                len(walls.gaps),
            )
            self._warn(GROUND, gaps)

    def _add_floors(self, level: int, parts: list[shapely.Polygon]) -> None:
        """Each part goes to the building that it overlaps most, which can have only one floor on a level."""
        hosts = self._built[towards_ground(level)]
        shares: dict[str, list[shapely.Polygon]] = {}
        for part in parts if hosts else ():
            building = max(hosts, key=lambda each: (_share(part, hosts[each]), -part.distance(hosts[each])))
            if is_cellar(level) or (_share(part, hosts[building]) and building not in shares):
                shares.setdefault(building, []).append(part)
        if sum(map(len, shares.values())) < len(parts):
            self._warn(level, _("A part that stands apart from the rest of the building was left out."))
        for building, own in shares.items():
            rooms = merged(own)
            outline = next(polygons_in(rooms.convex_hull)) if len(own) > 1 else own[0]
            self._add_floor(level, building, outline)
            self._draft.add_terrain("impassable", outline.difference(rooms), level)
            if is_upstairs(level):
                self._add_wells(level, rooms)

    def _add_wells(self, level: int, floor: BaseGeometry) -> None:
        """A floor has no holes, so a courtyard or stairwell in it is ground that nobody can stand on."""
        plan = self._storeys[level].plan
        walls, railings = ([each.points for each in plan.lines if each.kind == kind] for kind in ("wall", "railing"))
        doors, windows = ([each.ends for each in plan.doorways if each.kind == kind] for kind in ("door", "window"))
        for well in wells_within(floor, [*railings, *windows], walls, doors):
            self._draft.add_terrain("impassable", well, level)
            self._warn(level, _("A courtyard or stairwell with no way into it became impassable ground."))

    def _add_floor(self, level: int, building: str, part: shapely.Polygon) -> None:
        storey, walls = self._storeys[level], OuterWalls(self._plans[level], outline := _outline(part))
        x_m, y_m, width_m, height_m = storey.plan.picture_m
        floor = self._draft.add(
            Floor,
            building=building,
            level=level,
            points=outline,
            height_m=storey.plan.height_m,
            # With a balcony or a gallery, the plan's own walls and railings say where it is closed.
            walled=is_upstairs(level) and not walls.gaps,
            roofed=storey.roofed,
            picture=Picture(file=storey.picture, x_m=x_m, y_m=y_m, width_m=width_m, height_m=height_m),
        )
        if floor.walled:
            walls.add_openings(self._draft, floor)
            self._plans[level] = walls.rest
        self._built[level][building] = part

    def _drop_strays(self, level: int) -> None:
        """Leaves out what has no floor to stand on."""
        plan, floors = self._plans[level], merged(self._built[level].values()).buffer(NEAR_MISS_M)
        lines = tuple(each for each in plan.lines if floors.intersects(shapely.LineString(each.points)))
        doorways = tuple(each for each in plan.doorways if floors.intersects(shapely.LineString(each.ends)))
        woods = tuple(each for each in plan.woods if floors.intersects(shapely.box(*bounds(each))))
        self._plans[level] = replace(plan, lines=lines, doorways=doorways, woods=woods)
        if (lines, doorways) != (plan.lines, plan.doorways):
            self._warn(level, _("Walls that stand outside this floor were left out."))

    def _warn(self, level: int, note: Phrase) -> None:
        if (warning := about(level_name(level), note)) not in self._draft.warnings:
            self._draft.warnings.append(warning)


def about(name: Phrase | str, note: Phrase) -> Phrase:
    return _("%(name)s: %(note)s", name=name, note=note)


def _share(area: BaseGeometry, other: BaseGeometry) -> float:
    return float(area.intersection(other).area / area.area)


def _outline(area: shapely.Polygon) -> Points:
    return points_of(area.exterior)[:-1]
