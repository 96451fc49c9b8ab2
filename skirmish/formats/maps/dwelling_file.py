"""What a file from Watabou's Dwellings says, checked and put in order. Lengths are in the file's squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

import msgspec

from skirmish.formats.files import bad_file, convert_json
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point
from skirmish.rules import limits
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import StairsKind
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Listing, Phrase, _, ngettext

# The generator's largest houses have a few hundred.
MAX_SQUARES = 2_000
HEADINGS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}

Index = Annotated[int, msgspec.Meta(ge=-(10**6), le=10**6)]
# A column and a row.
Square = tuple[int, int]
GapKind = Literal["door", "unknown door", "doorway", "window"]
DOOR_TYPES: dict[str, GapKind] = {"REGULAR": "door", "DOORWAY": "doorway", "NULL": "doorway"}


class Cell(msgspec.Struct):
    """`i` is the row, and `j` the column."""

    i: Index
    j: Index

    @property
    def square(self) -> Square:
        return self.j, self.i


class Edge(msgspec.Struct):
    """One side of a cell."""

    cell: Cell
    dir: str | None = None

    @property
    def heading(self) -> tuple[int, int]:
        """Zero if it is not one of the four."""
        return HEADINGS.get((self.dir or "").strip().lower(), (0, 0))

    @property
    def middle(self) -> Point:
        (x, y), (dx, dy) = self.cell.square, self.heading
        return x + (1 + dx) / 2, y + (1 + dy) / 2

    @property
    def beyond(self) -> Square:
        return self.cell.j + self.heading[0], self.cell.i + self.heading[1]


class Stair(Edge):
    """One end of a flight of stairs."""

    up: bool = False
    trapdoor: bool | None = msgspec.field(default=None, name="embedTrapdoor")


class Door(msgspec.Struct):
    edge: Edge
    type: str | None = None

    @property
    def kind(self) -> GapKind:
        return DOOR_TYPES.get((self.type or "").strip().upper(), "unknown door")


class Room(msgspec.Struct, rename={"light": "embedLight", "props": "embedProps", "decor": "embedDecor"}):
    cells: list[Cell] = []
    name: str | None = None
    light: object = None
    props: object = None
    decor: object = None


class Storey(msgspec.Struct, dict=True):
    """A floor or cellar. Its `number` is 0 on the ground, and 1 on the next floor up."""

    number: Index = msgspec.field(default=0, name="level")
    rooms: list[Room] | None = None
    doors: list[Door] | None = None
    windows: list[Edge] | None = None
    stairs: list[Stair] | None = None
    chimneys: object = msgspec.field(default=None, name="embedChimneys")

    @property
    def level(self) -> int:
        return self.number + 1 if self.number > 0 else self.number

    @cached_property
    def room_at(self) -> dict[Square, int]:
        """The index of the room that each square is in."""
        found: dict[Square, int] = {}
        for index, room in enumerate(self.rooms or ()):
            for cell in room.cells:
                if found.setdefault(cell.square, index) != index:
                    where = {"level": self.number, "i": cell.i, "j": cell.j}
                    raise bad_file(
                        "wrong-shape", _("On level %(level)s, cell i=%(i)s, j=%(j)s is in two rooms.", **where)
                    )
        return found

    @cached_property
    def walls(self) -> set[Point]:
        """The middle of each side of a square that has another room, or none, beyond it."""
        sides = (Edge(Cell(y, x), name) for x, y in self.room_at for name in HEADINGS)
        return {side.middle for side in sides if self.room_at[side.cell.square] != self.room_at.get(side.beyond)}

    def faces_out(self, edge: Edge) -> bool:
        return edge.cell.square in self.room_at and edge.beyond not in self.room_at


class File(msgspec.Struct):
    """The parts of a house's JSON that are read. The keys that begin with `embed` are a fork's."""

    floors: list[Storey]
    exit: Edge | None = None
    spiral: Edge | None = None
    name: str | None = msgspec.field(default=None, name="embedName")


class Flight(NamedTuple):
    """Stairs from one level to the next above, in the square of an edge and toward it."""

    edge: Edge
    level: int
    to_level: int
    kind: StairsKind = "stairs"


@dataclass(frozen=True)
class House:
    """A house's storeys from the bottom up, and what had to be left out or added to make it whole."""

    file: File
    storeys: list[Storey]
    front_door: Edge
    # For each level, what is in its walls, by the middle of the square's side.
    gaps: dict[int, dict[Point, GapKind]]
    flights: list[Flight]
    warnings: list[Phrase]

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        xs, ys = zip(*(square for storey in self.storeys for square in storey.room_at), strict=True)
        return min(xs), min(ys), max(xs) + 1, max(ys) + 1

    @property
    def size(self) -> tuple[int, int]:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top


def read_house(document: Json) -> House:
    file, warnings = convert_json(document, File), list[Phrase]()
    storeys = _storeys(file, warnings)
    front_door = _front_door(file, next(each for each in storeys if each.level == GROUND), warnings)
    gaps = _gaps(storeys, front_door, warnings)
    flights = _flights(storeys, file.spiral, warnings)
    if left_out := tuple(_furnishings(storeys)):
        warnings.append(_("These are not imported: %(things)s.", things=Listing(left_out)))
    return House(file, storeys, front_door, gaps, flights, warnings)


def _storeys(file: File, warnings: list[Phrase]) -> list[Storey]:
    if sum(len(room.cells) for storey in file.floors for room in storey.rooms or ()) > MAX_SQUARES:
        raise bad_file("limit", _("The house has more than the limit of %(limit)s squares.", limit=MAX_SQUARES))
    storeys = sorted((each for each in file.floors if each.room_at), key=lambda storey: storey.number)
    if not storeys:
        raise bad_file("empty", _("The house has no rooms."))
    numbers = [storey.number for storey in storeys]
    for lower, upper in pairwise(numbers):
        if lower == upper:
            raise bad_file("wrong-shape", _("The house has two floors on level %(level)s.", level=lower))
    if missing := [each for each in (0, *(number + 1 for number in numbers[:-1])) if each not in numbers]:
        raise bad_file("wrong-shape", _("The house has no rooms on level %(level)s.", level=missing[0]))
    kept = [storey for storey in storeys if limits.LEVEL.admits(storey.level)]
    if len(kept) < len(storeys):
        most = {"storeys": limits.STOREYS.high, "cellars": limits.CELLARS.high}
        warnings.append(
            _("Floors past the limit of %(storeys)s storeys and %(cellars)s cellars were left out.", **most)
        )
    return _stacked(kept, warnings)


def _stacked(storeys: list[Storey], warnings: list[Phrase]) -> list[Storey]:
    """Those that are joined to the ground, each lying at least partly over the one below."""
    runs = [[storeys[0]]]
    for lower, upper in pairwise(storeys):
        if lower.room_at.keys().isdisjoint(upper.room_at):
            runs.append([])
        runs[-1].append(upper)
    kept = next(run for run in runs if any(storey.level == GROUND for storey in run))
    if loose := tuple(level_name(storey.level) for run in runs if run is not kept for storey in run):
        warnings.append(_("These floors do not meet the rest, and were left out: %(levels)s.", levels=Listing(loose)))
    return kept


def _front_door(file: File, ground: Storey, warnings: list[Phrase]) -> Edge:
    if file.exit and ground.faces_out(file.exit):
        return file.exit
    warnings.append(_("The file has no front door in an outer wall, so one was added."))
    x, y = max(ground.room_at, key=lambda square: square[::-1])
    return Edge(Cell(y, x), "s")


def _gaps(storeys: list[Storey], front_door: Edge, warnings: list[Phrase]) -> dict[int, dict[Point, GapKind]]:
    gaps: dict[int, dict[Point, GapKind]] = {storey.level: {} for storey in storeys}
    gaps[GROUND][front_door.middle] = "door"
    astray = 0
    for storey in storeys:
        wanted = [(door.edge, door.kind) for door in storey.doors or ()]
        wanted += [(edge, "window") for edge in storey.windows or ()]
        for edge, kind in wanted:
            if edge.middle in storey.walls and edge.middle not in gaps[storey.level]:
                gaps[storey.level][edge.middle] = kind
            else:
                astray += 1
    if astray:
        warnings.append(
            ngettext(
                "%(count)s door or window is in no wall, or on top of another, and was left out.",
                "%(count)s doors or windows are in no wall, or on top of others, and were left out.",
                astray,
            )
        )
    if unknown := sum(kind == "unknown door" for each in gaps.values() for kind in each.values()):
        warnings.append(
            ngettext(
                "%(count)s door is of no known type, and stands open.",
                "%(count)s doors are of no known type, and stand open.",
                unknown,
            )
        )
    return gaps


def _flights(storeys: list[Storey], spiral: Edge | None, warnings: list[Phrase]) -> list[Flight]:
    """Either end is enough for a flight, if both floors have its square."""
    flights, unused = [], sum(len(storey.stairs or ()) for storey in storeys)
    for lower, upper in pairwise(storeys):
        shared = lower.room_at.keys() & upper.room_at.keys()
        ends = [*(end for end in lower.stairs or () if end.up), *(end for end in upper.stairs or () if not end.up)]
        ends = [end for end in ends if end.cell.square in shared]
        unused -= len(ends)
        trapdoors = {end.cell.square for end in ends if end.trapdoor}
        for square, end in {end.cell.square: end for end in ends}.items():
            flights.append(Flight(end, lower.level, upper.level, "trapdoor" if square in trapdoors else "stairs"))
        # The generator's spiral starts from the ground, and a cellar has stairs of its own.
        if spiral and spiral.cell.square in shared and (lower.number >= 0 or not ends):
            flights.append(Flight(spiral, lower.level, upper.level))
    if any(flight.edge is spiral for flight in flights):
        warnings.append(_("The spiral stairs stand inside the house: their turret is not drawn."))
    elif spiral:
        unused += 1
    if unused:
        warnings.append(_("Stairs that lead to no floor were left out."))
    return flights


def _furnishings(storeys: list[Storey]) -> Iterator[Phrase]:
    rooms = [room for storey in storeys for room in storey.rooms or ()]
    if any(room.props or room.decor for room in rooms):
        yield _("furniture")
    if any(room.light for room in rooms):
        yield _("lights")
    if any(storey.chimneys for storey in storeys):
        yield _("chimneys")
