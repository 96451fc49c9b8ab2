"""The layers that change as units move: tokens, last-seen markers and fog."""

from operator import attrgetter, itemgetter
from typing import Any

from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.sight.polygons import Ground
from skirmish.rules.records.knowledge import Marker
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenUnit
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.frames import Layer, Part

ARTICLES = {"the", "a", "an"}
ROMAN_LETTERS = set("IVX")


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


def token_layers(perspective: Perspective) -> list[Layer[Any]]:
    setting, visibility_polygons, sides = perspective.setting, perspective.visibility_polygons, perspective.sides
    paper = GridView(setting.grid)
    # By id, so that renaming a unit does not reorder the layer. Passengers are painted over their carriers.
    units = sorted(perspective.units.values(), key=attrgetter("carrier", "id"))
    roofs = {unit.position.on(GROUND) for unit in units if unit.position.level}
    stacked = roofs and roofs & {unit.position for unit in units}

    def visibility_polygon(source: tuple[Position, Ground]) -> Part:
        return Part("vista-{}-{}-{}".format(*source[0]), "map/vista.html", {"rings": source[1]})

    def marker(marker: Marker) -> Part:
        data = {
            "paper": paper,
            "marker": marker,
            "centre": setting.grid.centre(marker.position),
            "side": sides[marker.side],
            "initials": initials(marker.name),
        }
        return Part(f"marker-{marker.unit}", "map/marker.html", data)

    def token(unit: SeenUnit) -> Part:
        data = {
            "paper": paper,
            "measure": setting.measure,
            "template": f"rulesets/{setting.ruleset}/token.html",
            "unit": unit,
            "initials": initials(unit.name),
            "is_stacked": not unit.carrier and unit.position.on(GROUND) in stacked,
        }
        return Part(f"unit-{unit.id}", "map/unit.html", data)

    return [
        Layer("vistas", list((visibility_polygons or {}).items()), visibility_polygon, key=itemgetter(0), is_svg=True),
        Layer(
            "fog", [] if visibility_polygons is None else [Part("shade", "map/fog.html", {"paper": paper})], is_svg=True
        ),
        Layer("markers", perspective.markers, marker, (setting, sides), key=attrgetter("unit"), is_svg=True),
        Layer("units", units, token, (setting, stacked or None), is_svg=True),
    ]
