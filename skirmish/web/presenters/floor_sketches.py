"""A small drawing of each floor of an imported building, for its preview."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skirmish.geometry.levels import from_the_bottom
from skirmish.geometry.shapes import Point, Points, Segment, bounds
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.plan import Building, Floor, Host, Label, Opening, Stairs, Thing, Wall
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Phrase

# Each is drawn this many units across, whatever its size: browsers mistreat tiny font sizes.
UNITS = 200
MARGIN = 4


@dataclass(frozen=True)
class FloorSketch:
    """One level. Its points are in the drawing's own units, and all levels share a frame."""

    title: Phrase
    size: Point
    # In the drawing's units too.
    picture: Picture | None
    outlines: list[tuple[Points, bool]]
    walls: list[Points]
    openings: list[tuple[Points, str]]
    stairs: list[Point]
    labels: list[tuple[Point, str]]


def floor_sketches(things: Sequence[Thing], ground_picture: Picture | None = None) -> list[FloorSketch]:
    """From the lowest floor up."""
    outlines = [each for each in things if isinstance(each, Building | Floor)]
    hosts = {each.id: each for each in things if isinstance(each, Host)}
    left, top, right, bottom = bounds([point for each in outlines for point in each.points])
    scale = UNITS / max(right - left, bottom - top)

    def scaled(points: Points | Segment) -> Points:
        return tuple((MARGIN + (x - left) * scale, MARGIN + (y - top) * scale) for x, y in points)

    def picture_on(level: int) -> Picture | None:
        own = (each.picture for each in outlines if isinstance(each, Floor) and each.level == level)
        if (picture := next(own, ground_picture)) is None:
            return None
        ((x, y),) = scaled(((picture.x_m, picture.y_m),))
        return replace(picture, x_m=x, y_m=y, width_m=picture.width_m * scale, height_m=picture.height_m * scale)

    def sketch(level: int) -> FloorSketch:
        openings = [each for each in things if isinstance(each, Opening) and hosts[each.host].level == level]
        flights = [each for each in things if isinstance(each, Stairs)]
        here = [each for each in things if not isinstance(each, Opening) and each.level == level]
        return FloorSketch(
            title=level_name(level),
            size=(2 * MARGIN + (right - left) * scale, 2 * MARGIN + (bottom - top) * scale),
            picture=picture_on(level),
            outlines=[
                (scaled(each.points), isinstance(each, Building) or each.walled)
                for each in outlines
                if each.level == level
            ],
            walls=[scaled(each.points) for each in here if isinstance(each, Wall)],
            openings=[(scaled(each.span(hosts[each.host])), each.kind) for each in openings],
            stairs=[
                scaled(each.points)[0 if each.level == level else -1]
                for each in flights
                if level in (each.level, each.to_level)
            ],
            labels=[(scaled(each.points)[0], each.text) for each in here if isinstance(each, Label)],
        )

    return [sketch(level) for level in from_the_bottom(each.level for each in outlines)]
