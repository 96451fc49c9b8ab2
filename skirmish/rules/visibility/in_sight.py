"""What each side has in sight at this moment."""

from collections.abc import Collection, Set

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.sight.lines import Mark
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import eyes_of, made_out, watchers


class InSight:
    """Who has what in sight at this moment, worked out from the field."""

    def __init__(self, state: State, shut: Set[str] | None = None, field: Battlefield | None = None) -> None:
        """To foresee what would be seen, give it the `shut` doors and the `field` as a side knows them."""
        self.state = state
        self.shut = state.shut if shut is None else shut
        if field:
            self.field = field

    @cached_property
    def field(self) -> Battlefield:
        """Not asked for until it is needed: a map with nobody on it then has no geometry worked out."""
        return self.state.field

    def posts(self, side: str) -> set[Position]:
        """Where the side has eyes."""
        return {cell for unit in watchers(self.state, side) for cell in self.state.cells_of(unit)}

    def sees(self, a: Unit, b: Unit) -> bool:
        return self.state.sees(a, b, self.shut, self.field)

    def has_line(self, a: Unit, b: Unit) -> bool:
        """Whether the first would see the second by day."""
        return a.position == b.position or bool(self.state.clear_lines(a, b, self.shut, self.field))

    def touches(self, a: Unit, b: Unit) -> bool:
        """Whether the second is within arm's reach of the first."""
        return not self.state.touching(a, self.shut, self.field).isdisjoint(self.state.cells_of(b))

    def seen_from(self, origin: Position, targets: Collection[Position]) -> set[Position]:
        """The targets in a clear line, whatever the light."""
        seen = self.field.sight.seen_from(origin, targets, self.shut, self.state.battle.sight_range_m)
        return {each for each in seen if not self.state.haze.blocks(origin, each)} if self.state.haze else seen

    def seen_by(self, side: str, openings: Collection[str]) -> set[str]:
        """The ids of the units that a side sees, and of those among some doors and windows."""
        state = self.state
        own = [unit.id for unit in state.fielded if unit.side == side]
        others = [unit for unit in state.fielded if unit.side != side and not unit.hidden]
        if not state.battle.fog:
            return {*own, *(unit.id for unit in others), *openings}
        posts = self.posts(side)
        cells = [(cell, unit.id) for unit in others for cell in state.cells_of(unit)]
        marks: list[Mark] = [*(cell for cell, _unit in cells), *openings]
        lines = state.field.sight.watch(side, posts, marks) if posts and marks else ()
        range_m, deploying = state.battle.sight_range_m, state.turn.phase == "deployment"
        clear = state.unobscured([line for line in lines if line.is_clear(self.shut, range_m)])
        if clear and state.battle.light != "day":
            seen = made_out(state.lighting, eyes_of(state, watchers(state, side)), clear, range_m)
        else:
            seen = {line.mark for line in clear}
        return {
            *own,
            *(unit for cell, unit in cells if cell in seen),
            *(unit.id for unit in others if deploying and state.ruleset.deploys(state, side, unit)),
            *(opening for opening in openings if opening in seen),
        }
