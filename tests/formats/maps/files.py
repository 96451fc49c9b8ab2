"""Small map files, and questions to ask of the battles made from them."""

import base64
import io
import json
import random
from dataclasses import replace

from PIL import Image

from skirmish.formats.files import read_json
from skirmish.formats.maps.kinds import read_map
from skirmish.formats.maps.setup import set_up
from skirmish.formats.maps.source import MapSource
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.geometry.shapes import between, edges, encloses, inner_point, rectangle, side_of
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.plan_checks import DREW, commit
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.plan import THING_KINDS, Opening, Zone
from skirmish.rules.validation import are_floors_stacked, is_valid
from skirmish.rules.words import in_english

ON_FOOT = MoveConditions(abilities=MoveAbilities(uses_windows=False))


def picture(size=(80, 60), kind="PNG", colour="teal", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def line(*points):
    return [{"x": x, "y": y} for x, y in points]


def portal(a, b, **fields):
    return {"bounds": line(a, b), "closed": True, **fields}


def uvtt(*walls, size=(8, 6), origin=(0, 0), **fields):
    resolution = {"map_origin": line(origin)[0], "map_size": line(size)[0], "pixels_per_grid": 10}
    return {"format": 0.3, "resolution": resolution, "line_of_sight": [line(*wall) for wall in walls], **fields}


def cottage(**fields):
    """One room, with a door to the south and a window to the north."""
    return uvtt(
        [(3, 1), (1, 1), (1, 4), (3, 4)],
        [(4, 4), (6, 4), (6, 1), (4, 1)],
        **{
            "portals": [portal((3, 4), (4, 4)), portal((3, 1), (4, 1), closed=False)],
            "image": base64.b64encode(picture()).decode(),
            **fields,
        },
    )


def wall(a, b, **fields):
    """A Foundry wall between two points, in squares from the corner of a `scene`'s picture."""
    return {"c": [300 + 100 * at for at in (*a, *b)], "move": 20, "sight": 20, "door": 0, "ds": 0, **fields}


def ring(left, top, right, bottom, **fields):
    return [wall(a, b, **fields) for a, b in edges(rectangle(left, top, right, bottom), closed=True)]


def scene(*walls, **fields):
    """A Foundry scene of version 12, nine squares by twelve."""
    grid = {"type": 1, "size": 100, "distance": 5, "units": "ft"}
    sizes = {"width": 900, "height": 1200, "padding": 0.25, "grid": grid}
    return {"name": "Inn", **sizes, "background": {"src": "maps/old%20inn.webp"}, "walls": list(walls), **fields}


def crypt(door_type=1, **fields):
    """An entrance, a hall, and a door into a second room."""
    rects = [(-4, -1, 1, 1), (-3, -2, 3, 3), (0, -1, 1, 1), (1, -3, 5, 5)]
    east = {"x": 1, "y": 0}
    return {
        "title": "The Crypt",
        "rects": [dict(zip("xywh", rect, strict=True)) for rect in rects],
        "doors": [{"x": -4, "y": -1, "dir": east, "type": 3}, {"x": 0, "y": -1, "dir": east, "type": door_type}],
        **fields,
    }


def square(x, y, side=10):
    return [[[x, y], [x + side, y], [x + side, y + side], [x, y + side]]]


def ribbons(layer, width, *lines, kind="LineString"):
    geometries = [{"type": kind, "width": width, "coordinates": each} for each in lines]
    return {"type": "GeometryCollection", "id": layer, "geometries": geometries}


def town(*layers, houses=((0, 0), (40, 0), (0, 40), (40, 40))):
    buildings = {"type": "MultiPolygon", "id": "buildings", "coordinates": [square(*each) for each in houses]}
    values = {"type": "Feature", "id": "values", "generator": "mfcg"}
    return {"type": "FeatureCollection", "features": [*layers, buildings, values]}


def as_file(document):
    return json.dumps(document).encode()


def imported(document, **answers):
    """The state and the warnings. Whatever was imported must be fit to edit and to export."""
    is_read = isinstance(document, MapSource)
    source = (
        document if is_read else read_map(read_json(document if isinstance(document, bytes) else as_file(document)))
    )
    options = replace(source.defaults, name="Test", **answers)
    result = set_up(source, options, Chance(random.Random(0)), "picture.webp" if source.picture else "")
    commit(CommandContext(result.state, THE_GM), DREW, [each for each in result.state if isinstance(each, THING_KINDS)])
    assert are_floors_stacked(result.state)
    assert all(is_valid(record, result.state) for record in result.state)
    return result.state, " ".join(map(in_english, result.warnings))


def every(state, kind):
    return list(state.all(kind).values())


def route(state, a, b, limit_m=1000):
    """Between two points in metres."""
    cell_at = state.battle.grid.cell_at
    return state.field.paths.route(cell_at(a), [cell_at(b)], ON_FOOT, limit_m)


def unmasked(state):
    return state.having(*(replace(each, state="closed") for each in every(state, Opening) if each.state == "secret"))


def can_walk_through(state, door):
    """Whether a short walk from a cell on one side uses the door, and ends on the other side."""
    field, (a, b) = state.field, state.span_of(door)
    near = [cell for cell in field.grid.around(between(a, b, 0.5), 3) if field.steps.can_stand(cell)]
    fronts, backs = ([cell for cell in near if sign * side_of(field.grid.centre(cell), a, b) > 0] for sign in (1, -1))
    walks = (field.paths.route(front, [back], ON_FOOT, 6 * field.grid.cell_m) for front in fronts for back in backs[:6])
    return any(walk and any(door.id in step.doors for step in walk.steps) for walk in walks)


def camps(state):
    """For each side, the cells of its zone that can be stood on."""
    zones, field = {zone.side: zone.points for zone in every(state, Zone)}, state.field
    return [
        [
            cell
            for cell in field.grid.around(inner_point(zones[side.id]), 12)
            if encloses(zones[side.id], field.grid.centre(cell)) and field.steps.can_stand(cell)
        ]
        for side in state.sides
    ]


def standable(state):
    grid = state.battle.grid
    cells = (Position(col, row) for col in range(grid.cols) for row in range(grid.rows))
    return {cell for cell in cells if state.field.steps.can_stand(cell)}
