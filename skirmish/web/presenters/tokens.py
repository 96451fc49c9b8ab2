"""The layers that change as units move: tokens, last-seen markers and fog."""

from collections.abc import Iterator, Mapping, Sequence, Set
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.sight.polygons import Ground
from skirmish.rules.records.knowledge import Marker
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide, SeenUnit, Setting
from skirmish.web.presenters.bodies import body_view
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.frames import Layer, Part, Section

ARTICLES = {"the", "a", "an"}
ROMAN_LETTERS = set("IVX")


class Stacked(NamedTuple):
    """A unit whose token shares its cell with one on the roof, or under it."""

    id: str
    unit: SeenUnit


def initials(name: str) -> str:
    """What goes on a token: "Watch II" is II, "Orc 3" is O3, "The Captain" is C."""
    words = name.split()
    words = [word for word in words if word.lower() not in ARTICLES or word is words[-1]]
    first, last = words[0], words[-1]
    if len(words) > 1 and len(last) <= 3:
        if last.isdigit():
            return f"{first[0].upper()}{last}"[-3:]
        if set(last) <= ROMAN_LETTERS or len(last) == 1:
            return last
    return "".join(word[0] for word in words[:2]).upper()


def token_sections(battle_id: str, perspective: Perspective) -> list[Section]:
    setting = perspective.setting
    return [
        Section(_fog, setting, perspective.visibility_polygons),
        Section(_storey_fog, perspective.storey_polygons),
        Section(_markers, battle_id, setting, perspective.markers_drawn, perspective.sides),
        Section(_tokens, battle_id, setting, perspective.units),
    ]


def _fog(setting: Setting, visibility_polygons: Mapping[Position, Ground] | None) -> Iterator[Layer[Any]]:
    def vista(source: tuple[Position, Ground]) -> Part:
        return Part("vista-{}-{}-{}".format(*source[0]), "map/vista.html", {"rings": source[1]})

    vistas = list((visibility_polygons or {}).items())
    shade = Part("shade", "map/fog.html", {"paper": GridView(setting.grid)})
    yield Layer("vistas", vistas, vista, key=itemgetter(0), is_svg=True, is_translated=False)
    yield Layer("fog", [] if visibility_polygons is None else [shade], is_svg=True)


def _storey_fog(polygons: Mapping[Position, Ground]) -> Iterator[Layer[Any]]:
    def vista(source: tuple[Position, Ground]) -> Part:
        post, rings = source
        return Part("storey-vista-{}-{}-{}".format(*post), "map/storey_vista.html", {"rings": rings, "post": post})

    yield Layer("storey_vistas", list(polygons.items()), vista, key=itemgetter(0), is_svg=True, is_translated=False)


def _markers(
    battle_id: str, setting: Setting, markers: Sequence[Marker], sides: Mapping[str, SeenSide]
) -> Iterator[Layer[Any]]:
    def part(marker: Marker) -> Part:
        data = {
            "paper": GridView(setting.grid),
            "battle_id": battle_id,
            "marker": marker,
            "centre": setting.grid.middle(marker.position, marker.size),
            "body": body_view(setting.grid, marker.size),
            "side": sides[marker.side],
            "initials": initials(marker.name),
        }
        return Part(f"marker-{marker.unit}", "map/marker.html", data)

    yield Layer("markers", markers, part, (setting, sides), key=attrgetter("unit"), is_svg=True)


def _tokens(battle_id: str, setting: Setting, seen: Mapping[str, SeenUnit]) -> Iterator[Layer[Any]]:
    def part(source: SeenUnit | Stacked) -> Part:
        unit = source.unit if isinstance(source, Stacked) else source
        data = {
            "paper": GridView(setting.grid),
            "measure": setting.measure,
            "template": f"rulesets/{setting.ruleset}/token.html",
            "battle_id": battle_id,
            "unit": unit,
            "body": body_view(setting.grid, unit.body_size),
            "depth_m": -unit.elevation_m,
            "initials": initials(unit.name),
            "is_stacked": isinstance(source, Stacked) and not unit.carrier,
        }
        return Part(f"unit-{unit.id}", "map/unit.html", data)

    # By id, so that renaming a unit does not reorder the layer. Passengers are painted over their carriers.
    units = sorted(map(seen.__getitem__, sorted(seen)), key=attrgetter("carrier"))
    stacked = _stacked(set(map(attrgetter("position"), units)))
    tokens = [Stacked(unit.id, unit) if unit.position in stacked else unit for unit in units] if stacked else units
    yield Layer("units", tokens, part, setting, is_svg=True)


def _stacked(taken: Set[Position]) -> set[Position]:
    """Those of the positions that lie on a roof over another, or under one that does."""
    above = [position for position in taken if position.level == ROOF and position.on(GROUND) in taken]
    return {*above, *(position.on(GROUND) for position in above)}
