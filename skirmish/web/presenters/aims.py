"""The aims with their progress and their places, and the markers of noises."""

from collections.abc import Iterator, Mapping, Sequence

from skirmish.geometry.grid import Grid
from skirmish.rules.records.noises import BLOCK_CELLS, SeenNoise
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide
from skirmish.rules.visibility.seen_aims import SeenAim
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.frames import Layer, Part, Section


def aims_section(perspective: Perspective) -> Section:
    return Section(_aims, perspective.setting.grid, perspective.sides, perspective.aims, perspective.noises)


def _aims(
    grid: Grid, sides: Mapping[str, SeenSide], aims: Sequence[SeenAim], noises: Sequence[SeenNoise]
) -> Iterator[Layer[Part]]:
    paper = GridView(grid)
    lines = [Part(f"aim-{aim.id}", "table/aim.html", {"aim": aim, "side": sides[aim.side]}) for aim in aims]
    places = [
        Part(
            f"aim-place-{aim.id}",
            "map/aim_place.html",
            {
                "paper": paper,
                "aim": aim,
                "side": sides[aim.side],
                "centre": grid.centre(aim.place),
                "radius_m": aim.radius_m + grid.cell_m / 2,
            },
        )
        for aim in aims
        if aim.place
    ]
    radius_m = BLOCK_CELLS * grid.cell_m * 0.6
    markers = [
        Part(f"noise-{number}", "map/noise.html", {"paper": paper, "noise": noise, "radius_m": radius_m})
        for number, noise in enumerate(noises)
    ]
    yield Layer("aims", lines)
    yield Layer("aim_places", places, is_svg=True)
    yield Layer("noises", markers, is_svg=True)
