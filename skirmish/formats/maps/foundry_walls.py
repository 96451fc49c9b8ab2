"""What each of Foundry's walls becomes. Lengths are in squares."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import shapely

from skirmish.formats.maps.floor_plan import Doorway, Line
from skirmish.formats.maps.foundry_file import SceneWall
from skirmish.geometry.areas import lines_in
from skirmish.geometry.movement.steps import VAULT_HEIGHT_M
from skirmish.geometry.shapes import Points, Segment
from skirmish.rules.records.plan import OpeningState

Role = Literal["wall", "door", "window", "glass", "railing", "terrain", "foliage", "curtain", "nothing"]

PORTALS: tuple[Role, ...] = ("door", "window", "glass")
SECRET_DOOR = 2
DOOR_STATES: dict[int | None, OpeningState] = {1: "open", 2: "locked"}
RAILING_M = 1.0
WIDEST_GLASS = 3.0
TOUCHING = 0.1


class Piece(NamedTuple):
    """One of the scene's walls, cut to the map."""

    ends: Segment
    role: Role
    wall: SceneWall


def role_of(wall: SceneWall) -> Role:
    if wall.door:
        return "door"
    stopping: dict[int, Role] = {0: "railing", 10: "terrain", 30: "window", 40: "window"}
    passable: dict[int, Role] = {0: "nothing", 10: "foliage"}
    return passable.get(wall.view, "curtain") if wall.move == 0 else stopping.get(wall.view, "wall")


def with_glass(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Foundry draws a railing and a pane of glass alike. A pane is short, and carries on a wall at both its ends."""
    walls = [piece for piece in pieces if piece.role == "wall"]
    tree = shapely.STRtree([shapely.LineString(piece.ends) for piece in walls])

    def is_framed(piece: Piece) -> bool:
        met = (tree.query(shapely.Point(end), "dwithin", TOUCHING).tolist() for end in piece.ends)
        return all(any(_share_a_level(piece.wall, walls[index].wall) for index in each) for each in met)

    for piece in pieces:
        is_glass = piece.role == "railing" and TOUCHING < math.dist(*piece.ends) <= WIDEST_GLASS and is_framed(piece)
        yield piece._replace(role="glass") if is_glass else piece


def doorways_among(pieces: Sequence[Piece]) -> tuple[Doorway, ...]:
    """One in each place. A door is kept before the window that it shutters."""
    portals = sorted((piece for piece in pieces if piece.role in PORTALS), key=lambda piece: piece.role == "door")
    return tuple({frozenset(piece.ends): _doorway(piece) for piece in portals}.values())


def chains(segments: Sequence[Segment]) -> list[Points]:
    """Segments joined end to end, each taken once."""
    distinct = sorted({(min(ends), max(ends)) for ends in segments})
    joined = lines_in(shapely.line_merge(shapely.MultiLineString(distinct)))
    return [tuple((point[0], point[1]) for point in line.coords) for line in joined]


def line_of(points: Points, role: Role, height_m: float | None) -> Line:
    """Terrain hides only what lies behind two of its walls: all behind a closed outline, and nothing behind a line."""
    if role == "railing":
        return Line(points, "railing", min(height_m or RAILING_M, VAULT_HEIGHT_M))
    if role == "terrain":
        return Line(points, "object", height_m or (None if points[0] == points[-1] else VAULT_HEIGHT_M))
    return Line(points, "railing" if height_m and height_m <= VAULT_HEIGHT_M else "wall", height_m)


def _doorway(piece: Piece) -> Doorway:
    if piece.role != "door":
        return Doorway(piece.ends, "window", "barred" if piece.role == "glass" else "open")
    state = DOOR_STATES.get(piece.wall.ds, "closed")
    return Doorway(piece.ends, "door", "secret" if piece.wall.door == SECRET_DOOR and state != "open" else state)


def _share_a_level(one: SceneWall, other: SceneWall) -> bool:
    return not (one.levels and other.levels) or not set(one.levels).isdisjoint(other.levels)
