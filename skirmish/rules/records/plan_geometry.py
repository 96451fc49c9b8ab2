"""From the plan's records to its geometry."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_property
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.plan import Building, Floor, Ladder, Opening, Prop, Stairs, Terrain, Wall
from skirmish.rules.records.plan_layout import layout_of

SHAPING_KINDS = frozenset([Battle, Building, Floor, Wall, Opening, Terrain, Ladder, Stairs, Prop])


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
    if isinstance(before, Floor) and isinstance(after, Floor):
        return replace(before, picture=after.picture) != after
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
        field, earlier, self._earlier = Battlefield(layout_of(self._records)), self._earlier, None
        if earlier:
            field.take_over(earlier)
        return field
