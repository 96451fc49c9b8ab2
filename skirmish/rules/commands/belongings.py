"""What goes along with a building or a floor that is moved, copied or deleted."""

from collections.abc import Iterator, Sequence

import shapely

from skirmish.geometry.grid import GROUND
from skirmish.rules.commands.plan_checks import attached_to
from skirmish.rules.records.floor_index import (
    FURNISHINGS,
    MARGIN_M,
    FloorIndex,
    Footprint,
    Furnishing,
    Storey,
    building_of,
    covers,
)
from skirmish.rules.records.plan import Building, Shape, Stairs, Thing, Zone
from skirmish.rules.records.state import State


def with_belongings(state: State, named: Sequence[Thing]) -> list[Thing]:
    """The things named, a building's floors, what stands on those, and the doors, windows and ladders of them all."""
    index = FloorIndex(state)
    things = [*named, *(floor for each in named if isinstance(each, Building) for floor in index.floors_of(each.id))]
    things += _standing_on(state, index, [each for each in things if isinstance(each, Storey)])
    return list({each.id: each for each in (*things, *attached_to(state, things))}.values())


def _standing_on(state: State, index: FloorIndex, storeys: Sequence[Storey]) -> Iterator[Furnishing]:
    if not storeys:
        return
    ids = {each.id for each in storeys}
    has_floors = any(index.floors_of(building_of(each)) for each in storeys)
    reach = shapely.MultiPoint([point for each in storeys for point in each.points]).envelope.buffer(MARGIN_M)
    for kind in FURNISHINGS:
        for _id, shape in sorted(state.all(kind).items()):
            if has_floors or shape.level != GROUND or isinstance(shape, Stairs):
                footprints = [each for each in _deciding(index, shape) if reach.intersects(each.geometry)]
                if any(_rests_on(index, each, ids) for each in footprints):
                    yield shape


def _deciding(index: FloorIndex, shape: Shape) -> list[Footprint]:
    """Stairs belong to the floors that they lead to from the ground. A zone on the ground belongs to no house."""
    footprints = index.footprints(shape)
    return [each for each in footprints if each.level != GROUND] if isinstance(shape, Stairs | Zone) else footprints


def _rests_on(index: FloorIndex, footprint: Footprint, ids: set[str]) -> bool:
    """What another house holds just as well stays, so that moving or deleting one never strips its neighbour.

    On the ground, only a house of several floors has contents, and only what lies wholly inside it.
    """

    def hold(storey: Storey) -> int:
        is_covered = covers(storey.points, footprint.geometry)
        return int(is_covered and bool(index.floors_of(storey.id))) if footprint.level == GROUND else 1 + is_covered

    under = index.under(footprint)
    houses = {building_of(each) for each in under if each.id in ids}
    ours = max((hold(each) for each in under if each.id in ids), default=0)
    return ours > max((hold(each) for each in under if building_of(each) not in houses), default=0)
