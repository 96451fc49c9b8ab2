"""The lights of a traced map: which of them can be carried over, and what the GM is told of the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
import shapely

from skirmish.formats.maps.clipping import Frame
from skirmish.formats.maps.draft import Draft
from skirmish.geometry.areas import merged
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point, Points
from skirmish.rules import limits
from skirmish.rules.records.plan import Floor, Light, LightKind
from skirmish.rules.words import Listing, Phrase, _

T = TypeVar("T")

Fault = Literal["malformed", "off-picture", "no-radius", "darkness"]
Change = Literal["cone", "colour", "through-walls"]

FAULTS: dict[Fault, Phrase] = {
    "malformed": _("lights that cannot be read"),
    "off-picture": _("lights off the picture"),
    "no-radius": _("lights with no radius"),
    "darkness": _("sources of darkness"),
}
CHANGES: dict[Change, Phrase] = {
    "cone": _("cones of light to circles"),
    "colour": _("coloured lights to plain"),
    "through-walls": _("lights that pass through walls to ones that do not"),
}
OFF_THE_FLOOR = _("lights outside their floor")
# No file says what a light is, so it is named by how far it reaches, in metres.
KINDS_BY_REACH: dict[LightKind, float] = {"candle": 4, "torch": 10}


class Lamp(NamedTuple):
    """A file's light. Its radii are in the same unit as its point, and `changes` are what it loses here."""

    point: Point
    bright: float
    dim: float
    lit: bool = True
    changes: tuple[Change, ...] = ()
    # The index of its floor, in a file of several.
    floor: int = 0

    def scaled(self, factor: float) -> "Lamp":
        return self._replace(bright=self.bright * factor, dim=self.dim * factor)


class Lamps:
    """A file's lights, sorted into those that are `kept` and those that are left out. None stands for a broken one."""

    def __init__(self, lamps: Sequence[Lamp | None], frame: Frame) -> None:
        faults = [_fault(lamp, frame) for lamp in lamps]
        self.total = len(lamps)
        self.kept = tuple(lamp for lamp, fault in zip(lamps, faults, strict=True) if lamp and not fault)
        self.left_out = [(FAULTS[fault], count) for fault, count in Counter(filter(None, faults)).items()]
        changes = Counter(change for lamp in self.kept for change in lamp.changes)
        self.changed = [(CHANGES[change], count) for change, count in changes.items()]


def entries(listed: Any, kind: type[T]) -> Iterator[T | None]:
    """Each of a file's lights, or None for one that is malformed. That is no reason to refuse its map."""
    for entry in listed if isinstance(listed, list) else ():
        try:
            yield msgspec.convert(entry, kind, strict=False)
        except msgspec.ValidationError:
            yield None


def tallies(changed: Iterable[tuple[Phrase, int]], left_out: Iterable[tuple[Phrase, int]]) -> Iterator[Phrase]:
    if things := _tally(changed):
        yield _("Changed to the nearest thing here: %(things)s.", things=things)
    if things := _tally(left_out):
        yield _("Left out: %(things)s.", things=things)


def add_lights(draft: Draft, lamps: Mapping[int, Sequence[Lamp]], objects: Mapping[int, Sequence[Points]]) -> None:
    """Adds each level's lamps to a draft that has its floors. `objects` are each level's closed outlines."""
    placed = [(level, lamp) for level, own in lamps.items() for lamp in _on_the_floor(draft, level, own)]
    draft.warnings += tallies((), [(OFF_THE_FLOOR, sum(map(len, lamps.values())) - len(placed))])
    if len(placed) > limits.LIGHTS:
        placed = sorted(placed, key=lambda each: (not each[1].lit, -each[1].dim))[: limits.LIGHTS]
        draft.warnings.append(
            _("A map holds at most %(limit)s lights, so the faintest were left out.", limit=limits.LIGHTS)
        )
    for level, lamp in placed:
        _add_light(draft, lamp, level)
    solid = {level: merged(shapely.Polygon(each).buffer(0) for each in objects[level]) for level in dict(placed)}
    if shut_in := sum(bool(shapely.contains_xy(solid[level], *lamp.point)) for level, lamp in placed):
        draft.warnings.append(
            _("Lights inside objects (%(number)s) may not shine out. Move them in the Draw tab.", number=shut_in)
        )


def _fault(lamp: Lamp | None, frame: Frame) -> Fault | None:
    if lamp is None:
        return "malformed"
    if lamp.dim <= 0:
        return "darkness" if lamp.dim else "no-radius"
    return None if frame.clip(lamp.point, lamp.point) else "off-picture"


def _on_the_floor(draft: Draft, level: int, lamps: Sequence[Lamp]) -> Sequence[Lamp]:
    if level == GROUND:
        return lamps
    floors = merged(shapely.Polygon(each.points) for each in draft.all(Floor) if each.level == level)
    return [lamp for lamp in lamps if shapely.contains_xy(floors, *_rounded(lamp.point))]


def _add_light(draft: Draft, lamp: Lamp, level: int) -> None:
    bright_m, dim_m = (round(min(each, limits.LIGHT_M.high), 2) for each in (lamp.bright, lamp.dim))
    kind = next((kind for kind, reach_m in KINDS_BY_REACH.items() if dim_m <= reach_m), "lantern")
    draft.add(
        Light, points=(_rounded(lamp.point),), level=level, kind=kind, bright_m=bright_m, dim_m=dim_m, lit=lamp.lit
    )


def _rounded(point: Point) -> Point:
    return round(point[0], 3) + 0.0, round(point[1], 3) + 0.0


def _tally(counts: Iterable[tuple[Phrase, int]]) -> Listing | None:
    items = tuple(_("%(things)s (%(number)s)", things=name, number=count) for name, count in counts if count)
    return Listing(items) if items else None
