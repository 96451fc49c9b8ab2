"""From the plan's records to its geometry."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_property
from skirmish.geometry.ground import Patch
from skirmish.geometry.obstacles import Barrier, Layout, Roof
from skirmish.geometry.shapes import Point
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.paint_order import paint_order
from skirmish.rules.records.plan import Building, Ladder, Opening, Prop, Terrain, Wall

R = TypeVar("R", bound=Record)

SHAPING_KINDS = frozenset([Battle, Building, Wall, Opening, Terrain, Ladder, Prop])


def reshapes(before: Record | None, after: Record | None) -> bool:
    """Whether a change to one record alters the geometry. Opening or locking a door does not, nor renaming."""
    if type(before or after) not in SHAPING_KINDS:
        return False
    if isinstance(before, Battle) and isinstance(after, Battle):
        return before.grid != after.grid
    if isinstance(before, Opening) and isinstance(after, Opening) and "secret" not in (before.state, after.state):
        return replace(before, state=after.state, bar_side=after.bar_side) != after
    if isinstance(before, Building) and isinstance(after, Building):
        return replace(before, name=after.name) != after
    return not isinstance(before or after, Prop) or _obstacle(before) != _obstacle(after)


def _obstacle(record: Record | None) -> Prop | None:
    """A blocking object, without what only shows."""
    return replace(record, name="", drawing="") if isinstance(record, Prop) and record.blocks else None


class PlanGeometry:
    """The geometry of one version of the plan, worked out when first needed and shared by the states that have it."""

    def __init__(self, records: Mapping[type[Record], Mapping[str, Any]]) -> None:
        self._records = records
        self._earlier: Battlefield | None = None

    def reshaped(self, records: Mapping[type[Record], Mapping[str, Any]]) -> "PlanGeometry":
        """The geometry of the next version, which keeps what the edit cannot have touched."""
        later = PlanGeometry(records)
        later._earlier = vars(self).get("field") or self._earlier
        return later

    @cached_property
    def field(self) -> Battlefield:
        field, earlier, self._earlier = self._build(), self._earlier, None
        if earlier:
            field.take_over(earlier)
        return field

    def _build(self) -> Battlefield:
        hosts: dict[str, Building | Wall] = {**self._records[Building], **self._records[Wall]}
        outdoors, indoors, smoke = paint_order(self._all(Terrain), self._all(Building))
        floors = self._all(Building) if outdoors else []
        grid = self._all(Battle)[0].grid
        blocked = {cell for prop in self._all(Prop) if prop.blocks for cell in prop.cells(grid)}
        return Battlefield(
            Layout(
                grid=grid,
                walls=[Barrier(a, b, host.height_m) for _, host in sorted(hosts.items()) for a, b in host.edges],
                # A secret door is left out: until it is revealed it is a wall, for paths and sight alike.
                openings=[
                    Barrier(*each.span(hosts[each.host]), hosts[each.host].height_m, each.id, each.kind == "window")
                    for each in self._all(Opening)
                    if each.state != "secret"
                ],
                roofs=list(self._roofs()),
                ground=[*map(_patch, outdoors), *(Patch(each.points) for each in floors), *map(_patch, indoors)],
                smoke=[each.points for each in smoke],
                blocked_spots=tuple(map(grid.centre, sorted(blocked))),
            )
        )

    def _all(self, kind: type[R]) -> list[R]:
        return [record for _, record in sorted(self._records[kind].items())]

    def _roofs(self) -> Iterable[Roof]:
        ladders: dict[str, list[Point]] = defaultdict(list)
        for ladder in self._all(Ladder):
            ladders[ladder.building].append(ladder.points[0])
        for building in self._all(Building):
            if building.roofed:
                yield Roof(building.id, building.points, building.roof_height_m, tuple(ladders[building.id]))


def _patch(terrain: Terrain) -> Patch:
    return Patch(
        terrain.points,
        is_slow=terrain.kind in ("rough", "water", "woods"),
        is_impassable=terrain.kind == "impassable",
        is_screen=terrain.kind == "woods",
    )
