"""The plan's layers on the map.

The ground's things lie in layers of their kind, under or over the roofs. Those of all other levels share the `storey`
layers, which lie over the roofs, and of which a page shows the one level in view.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, TypeVar

from skirmish.geometry.grid import GROUND, ROOF, Grid, HexGrid, Position
from skirmish.geometry.movement.steps import VAULT_HEIGHT_M
from skirmish.geometry.shapes import Point, Points, encloses, inner_point
from skirmish.rules.display import Measure
from skirmish.rules.records.battle import GroundKind, Picture
from skirmish.rules.records.paint_order import PaintOrder
from skirmish.rules.records.plan import (
    TERRAIN_KINDS,
    Building,
    Floor,
    Label,
    Ladder,
    Prop,
    Stairs,
    Terrain,
    Thing,
    Wall,
    Zone,
)
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import Fragment, SeenOpening, SeenSide
from skirmish.rules.words import Phrase
from skirmish.web.presenters.plan_views import (
    CELL_UNITS,
    BuildingView,
    OpeningView,
    PropView,
    StairsEnd,
    building_views,
    lone_tree,
    roofing,
    stairs_ends,
)
from skirmish.web.rendering.frames import BY_ID, Layer, Part, Section

T = TypeVar("T")
Drawn = Wall | SeenOpening | Terrain | Ladder | StairsEnd | Prop | Label
D = TypeVar("D", bound=Drawn | Floor | Zone)


class GridView(NamedTuple):
    """The grid as the map draws it."""

    grid: Grid

    @property
    def kind(self) -> str:
        return "hex" if isinstance(self.grid, HexGrid) else "square"

    @property
    def scale(self) -> str:
        return f"{self.grid.cell_m / CELL_UNITS:.5f}"

    @property
    def tile(self) -> Point:
        """The size of the pattern that repeats."""
        (left, top), (right, bottom) = self.grid.centre(Position(0, 0)), self.grid.centre(Position(1, 2))
        return right - left, bottom - top

    @property
    def tile_cells(self) -> list[Points]:
        return [self.grid.corners(Position(col, row)) for col in (-1, 0, 1) for row in (-1, 0, 1, 2)]


class MapScale(NamedTuple):
    """The grid and the unit of length: all that drawing a thing takes, besides the thing.

    A plan that `is_plain` names no drawings, and so can stand alone in a file.
    """

    paper: GridView
    measure: Measure
    is_plain: bool = False

    def part(self, template: str, thing: Thing | Drawn, **data: object) -> Part:
        return Part(f"{template}-{thing.id}", f"map/{template}.html", {**self._asdict(), template: thing, **data})

    def layer(
        self, name: str, sources: Sequence[T], part: Callable[[T], Part], key: Callable[[T], str] = BY_ID
    ) -> Layer[T]:
        return Layer(name, sources, part, self, key, is_svg=True)

    def things(self, name: str, things: Sequence[Drawn]) -> Layer[Drawn]:
        return self.layer(name, things, self._drawing)

    def _drawing(self, thing: Drawn) -> Part:
        match thing:
            case Wall():
                return self.part("wall", thing, is_low=thing.height_m <= VAULT_HEIGHT_M)
            case SeenOpening():
                return self.part("opening", thing, leaf=OpeningView(thing))
            case Terrain():
                return self.part("terrain", thing, tree=lone_tree(thing))
            case Prop():
                return self.part("prop", thing, view=PropView(thing))
            case StairsEnd():
                return self.part("stairs", thing, end=thing)
            case _:
                return self.part(thing.record_kind, thing)


def plan_sections(battle_id: str, perspective: Perspective, *, is_plain: bool = False) -> list[Section]:
    """Divided by what changes together, and by what all viewpoints see alike."""
    plan, setting = perspective.plan, perspective.setting
    scale = MapScale(GridView(setting.grid), setting.measure, is_plain)
    is_whole = perspective.explored is None
    return [
        Section(_paper, scale, battle_id, is_whole, setting.picture, setting.ground),
        Section(_ground, scale, plan.paint_order, plan.buildings, plan.floors),
        Section(_fragments, plan.fragments),
        Section(_walls_and_props, scale, plan.walls, plan.props, plan.stairs),
        Section(_openings, scale, plan.openings, plan.buildings),
        Section(_roofs, scale, plan.buildings, plan.floors, perspective.cut_away),
        Section(_fixtures, scale, plan.ladders, plan.labels, plan.buildings, plan.floors),
        Section(_zones, scale, plan.zones, perspective.sides),
        Section(_storey_floors, scale, battle_id, is_whole, plan.floors),
        Section(_storey_things, scale, plan.terrain, plan.props, plan.walls, plan.stairs),
    ]


def plan_layers(battle_id: str, perspective: Perspective, *, is_plain: bool = False) -> list[Layer[Any]]:
    return [layer for section in plan_sections(battle_id, perspective, is_plain=is_plain) for layer in section.layers]


def _on_the_ground(things: Iterable[D]) -> list[D]:
    return [each for each in things if each.level == GROUND]


def _off_the_ground(things: Iterable[D]) -> list[D]:
    return [each for each in things if each.level != GROUND]


def _lowest_first(props: Iterable[Prop]) -> list[Prop]:
    return sorted(props, key=lambda prop: (prop.drawing != "rug", prop.blocks, prop.drawing == "tree"))


def _paper(
    scale: MapScale, battle_id: str, is_whole: bool, picture: Picture | None, kind: GroundKind
) -> Iterator[Layer[Any]]:
    ground = {
        **scale._asdict(),
        "picture": picture,
        "is_whole": is_whole,
        "ground": kind,
        "battle_id": battle_id,
        "length_pattern": Phrase(scale.measure.phrase.text, {"number": "#"}),
    }
    yield Layer("ground", [Part("paper", "map/paper.html", ground)], is_svg=True)
    yield Layer("grid", [Part("grid-lines", "map/grid.html", {"paper": scale.paper})], is_svg=True)
    yield Layer("veil", [Part("veil-sheet", "map/veil.html", {"paper": scale.paper})], is_svg=True)


def _ground(
    scale: MapScale, terrain: PaintOrder, buildings: Sequence[Building], floors: Sequence[Floor]
) -> Iterator[Layer[Any]]:
    def floor(house: BuildingView) -> Part:
        return scale.part("floor", house.building, building=house.building, house=house)

    houses = building_views(buildings, floors)
    yield scale.things("terrain", terrain.outdoors)
    yield Layer("floors", houses, floor, key=attrgetter("building.id"), is_svg=True, is_translated=False)
    yield scale.things("indoors", terrain.indoors)
    yield scale.things("smoke", terrain.smoke)


def _fragments(fragments: Sequence[Fragment]) -> Iterator[Layer[Any]]:
    def part(fragment: Fragment) -> Part:
        data = {"fragment": fragment, "roofing": roofing(fragment.height_m) if fragment.level == ROOF else ""}
        return Part(f"fragment-{fragment.id}", "map/fragment.html", data)

    for name, level in (("floor_fragments", GROUND), ("roof_fragments", ROOF)):
        yield Layer(name, [each for each in fragments if each.level == level], part, is_svg=True, is_translated=False)


def _walls_and_props(
    scale: MapScale, walls: Sequence[Wall], props: Sequence[Prop], stairs: Sequence[Stairs]
) -> Iterator[Layer[Any]]:
    yield scale.things("walls", [*_on_the_ground(walls), *_on_the_ground(stairs_ends(stairs))])
    yield scale.things("props", _lowest_first(_on_the_ground(props)))


def _openings(scale: MapScale, openings: Sequence[SeenOpening], buildings: Sequence[Building]) -> Iterator[Layer[Any]]:
    outer = set(map(BY_ID, buildings))
    yield scale.things("inner_openings", [each for each in _on_the_ground(openings) if each.host not in outer])
    yield scale.things("openings", [each for each in openings if each.host in outer])
    yield scale.things("storey_openings", _off_the_ground(openings))


def _roofs(
    scale: MapScale, buildings: Sequence[Building], floors: Sequence[Floor], cut_away: frozenset[str]
) -> Iterator[Layer[Any]]:
    def roof(source: tuple[str, BuildingView, bool]) -> Part:
        _id, house, is_cut = source
        return scale.part("roof", house.building, building=house.building, house=house, is_cut=is_cut)

    by_height = sorted(building_views(buildings, floors), key=attrgetter("height_m"))
    roofs = [(each.building.id, each, each.building.id in cut_away) for each in by_height]
    yield scale.layer("roofs", roofs, roof, itemgetter(0))


def _fixtures(
    scale: MapScale,
    ladders: Sequence[Ladder],
    labels: Sequence[Label],
    buildings: Sequence[Building],
    floors: Sequence[Floor],
) -> Iterator[Layer[Any]]:
    """In a house of several floors a label names a room, and lies under the roof. On any other it names the house."""
    storeyed = {floor.building for floor in floors}
    outlines = [each.points for each in buildings if each.id in storeyed]
    names = (each for each in _on_the_ground(labels) if not each.secret)
    indoors = {each.id: each for each in names if any(encloses(outline, each.points[0]) for outline in outlines)}
    yield scale.things("room_names", list(indoors.values()))
    yield scale.things("fixtures", [*ladders, *(each for each in _on_the_ground(labels) if each.id not in indoors)])
    yield scale.things("storey_labels", _off_the_ground(labels))


def _zones(scale: MapScale, zones: Sequence[Zone], sides: Mapping[str, SeenSide]) -> Iterator[Layer[Any]]:
    def part(zone: Zone) -> Part:
        return scale.part("zone", zone, side=sides[zone.side], middle=inner_point(zone.points))

    yield Layer("zones", _on_the_ground(zones), part, (scale, sides), is_svg=True)
    yield Layer("storey_zones", _off_the_ground(zones), part, (scale, sides), is_svg=True)


def _storey_floors(scale: MapScale, battle_id: str, is_whole: bool, floors: Sequence[Floor]) -> Iterator[Layer[Any]]:
    def layer(name: str, template: str) -> Layer[Floor]:
        def part(floor: Floor) -> Part:
            return scale.part(template, floor, floor=floor, battle_id=battle_id, is_whole=is_whole)

        return Layer(name, floors, part, (scale, is_whole), is_svg=True, is_translated=False)

    yield layer("storey_floors", "storey")
    yield layer("storey_outlines", "storey_outline")


def _storey_things(
    scale: MapScale, terrain: Sequence[Terrain], props: Sequence[Prop], walls: Sequence[Wall], stairs: Sequence[Stairs]
) -> Iterator[Layer[Any]]:
    patches = sorted(_off_the_ground(terrain), key=lambda each: list(TERRAIN_KINDS).index(each.kind))
    yield scale.things("storey_props", [*patches, *_lowest_first(_off_the_ground(props))])
    yield scale.things("storey_walls", [*_off_the_ground(walls), *_off_the_ground(stairs_ends(stairs))])
