"""The dark on the map, the pools of light cut out of it, and the fixed lights' drawings."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from skirmish.geometry.grid import GROUND, ROOF
from skirmish.rules.records.battle import Daylight
from skirmish.rules.records.plan import Building, Floor, Light
from skirmish.rules.visibility.light_pools import Pool
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.plan import GridView, MapScale
from skirmish.web.rendering.frames import Layer, Part, Section

# A hole is drawn in a mask, where black takes all the dark away and grey some of it.
LIGHT_COLOURS = {"pool": "#000", "tint": "#ffab40"}
UNLIT_COLOUR = "#888"


def night_sections(perspective: Perspective) -> list[Section]:
    light, plan, paper = perspective.light, perspective.plan, GridView(perspective.setting.grid)
    sheltered = (plan.buildings if light.daylight == "dusk" else (), plan.floors if light.daylight != "day" else ())
    return [
        Section(_dark, paper, light.daylight, perspective.is_gm, light.is_cut_to_sight, *sheltered),
        Section(_pools, light.pools),
        lamps_section(perspective),
    ]


def lamps_section(perspective: Perspective) -> Section:
    setting = perspective.setting
    return Section(_lamps, MapScale(GridView(setting.grid), setting.measure), perspective.light.lights)


def _dark(
    paper: GridView,
    daylight: Daylight,
    is_gm: bool,
    is_cut_to_sight: bool,
    buildings: Sequence[Building],
    floors: Sequence[Floor],
) -> Iterator[Layer[Any]]:
    data = {
        "paper": paper,
        "daylight": daylight,
        "is_gm": is_gm,
        "is_cut_to_sight": is_cut_to_sight,
        "roofed": [each.points for each in buildings if each.roofed],
        "floors": floors,
    }
    for name in ("dark", "storey_dark", "sky"):
        parts = [] if daylight == "day" else [Part(f"{name}-sheet", f"map/night/{name}.html", data)]
        yield Layer(name, parts, is_svg=True)


def _pools(pools: Sequence[Pool]) -> Iterator[Layer[Any]]:
    """A pool is drawn twice: as a hole in the dark, and as a tint on what shows through."""

    def layer(name: str, role: str, shown: Sequence[Pool]) -> Layer[Pool]:
        return Layer(name, shown, partial(_pool, role), is_svg=True, is_translated=False)

    holes = [each for each in pools if each.kind != "grey"]
    tints = [each for each in pools if each.kind in ("grey", "light")]
    yield layer("pools", "pool", [each for each in holes if each.level == GROUND])
    yield layer("storey_pools", "pool", [each for each in holes if each.level not in (GROUND, ROOF)])
    yield layer("tints", "tint", [each for each in tints if each.level == GROUND])
    yield layer("roof_tints", "tint", [each for each in tints if each.level == ROOF])
    yield layer("storey_tints", "tint", [each for each in tints if each.level not in (GROUND, ROOF)])


def _pool(role: str, pool: Pool) -> Part:
    bright = 0.85 * pool.glow.bright_m / pool.glow.dim_m if pool.glow and pool.glow.dim_m else 0
    colour = LIGHT_COLOURS[role] if pool.kind == "light" else UNLIT_COLOUR
    data = {
        "pool": pool,
        "is_tint": role == "tint",
        "colour": colour,
        "bright_until": bright,
        "dim_from": bright + 0.16,
    }
    return Part(f"{role}-{pool.id}", "map/night/pool.html", data)


def _lamps(scale: MapScale, lights: Sequence[Light]) -> Iterator[Layer[Any]]:
    def part(light: Light) -> Part:
        return scale.part("light", light)

    yield scale.layer("lamps", [each for each in lights if each.level == GROUND], part)
    yield scale.layer("storey_lamps", [each for each in lights if each.level != GROUND], part)
