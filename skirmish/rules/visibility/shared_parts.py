"""What the perspectives of one state have in common, made once and kept once."""

from collections.abc import Mapping
from typing import TypeVar

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.paint_order import PaintOrder, paint_order
from skirmish.rules.records.plan import (
    THING_KINDS,
    Building,
    Floor,
    Label,
    Ladder,
    Opening,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.records.turn import TurnOrder
from skirmish.rules.visibility.seen import SeenOpening, SeenPlan, SeenSide, SeenUnit, Setting
from skirmish.rules.visibility.strength import Headcounts, headcount, recounted

R = TypeVar("R", bound=Record)


class SharedParts:
    """The parts from which each perspective picks what its viewpoint may know. They hold every secret."""

    def __init__(self, state: State) -> None:
        self.state = state
        # By id, with the sheet open and with it closed.
        self._units: dict[bool, dict[str, SeenUnit]] = {True: {}, False: {}}

    def after(self, state: State) -> "SharedParts":
        """Those of another state. They take over whatever still holds of these."""
        if state is self.state:
            return self
        later, before = SharedParts(state), self.state
        if "plan" in vars(self):
            later.plan = self._plan_in(state)
        if "headcounts" in vars(self):
            later.headcounts = recounted(self.headcounts, before, state)
        if state.shares(before, Battle, Side):
            later.setting, later.sides = self.setting, self.sides
            if state.geometry is before.geometry and _is_same_round_and_order(before, state):
                later._units = self._units_untouched_in(state)
        return later

    @cached_property
    def setting(self) -> Setting:
        battle, ruleset = self.state.battle, self.state.ruleset
        measure = battle.measure(ruleset.measure)
        return Setting(
            battle.name, ruleset.key, ruleset.queue_title, measure, battle.grid, battle.picture, battle.ground
        )

    @cached_property
    def sides(self) -> dict[str, SeenSide]:
        return {side.id: SeenSide(side.id, side.name, side.rank, side.run_by_players) for side in self.state.sides}

    @cached_property
    def headcounts(self) -> Headcounts:
        return {unit.id: headcount(self.state, unit) for unit in self.state.units.values()}

    @cached_property
    def plan(self) -> SeenPlan:
        """The whole plan, as it truly is."""
        state = self.state
        return SeenPlan(
            buildings=_by_id(state.all(Building)),
            floors=_by_id(state.all(Floor)),
            walls=_by_id(state.all(Wall)),
            openings=tuple(_seen_opening(state, each) for each in _by_id(state.all(Opening))),
            terrain=_by_id(state.all(Terrain)),
            ladders=_by_id(state.all(Ladder)),
            stairs=_by_id(state.all(Stairs)),
            props=_by_id(state.all(Prop)),
            labels=_by_id(state.all(Label)),
            zones=_by_id(state.all(Zone)),
            paint_order=_paint_order(state),
        )

    @cached_property
    def roofs_over(self) -> dict[str, list[str]]:
        """For each unit that is indoors, the ids of the buildings whose roofs are over it."""
        obstacles = self.state.field.obstacles
        return {
            unit.id: [obstacles.layout.roofs[roof].id for roof in roofs]
            for unit in self.state.fielded
            if unit.level == GROUND and (roofs := obstacles.roofs_over(unit.position))
        }

    def unit(self, unit: Unit, is_open: bool) -> SeenUnit:
        """A unit with its sheet open or closed. Its carrier is named, whoever can see that."""
        made = self._units[is_open]
        return made.get(unit.id) or made.setdefault(unit.id, self._seen_unit(unit, is_open=is_open))

    def _seen_unit(self, unit: Unit, *, is_open: bool) -> SeenUnit:
        state = self.state
        body_size = _body_size(state, unit)
        return SeenUnit(
            id=unit.id,
            name=unit.name,
            side=self.sides[unit.side],
            position=unit.position,
            centre=state.field.grid.middle(unit.position, body_size),
            elevation_m=state.field.obstacles.elevation_m(unit.position),
            hidden=unit.hidden,
            carrier=unit.carrier,
            fate=unit.fate,
            is_acting=state.turn.phase == "play" and unit.id in state.turn.acting,
            allowance_m=state.ruleset.allowance_m(state, unit) if is_open else None,
            move_left_m=move_left_m(state, unit) if is_open else None,
            sheet=state.ruleset.show_sheet(state, unit, is_open=is_open),
            health=state.ruleset.show_health(state, unit, is_open=is_open),
            portrait=unit.portrait,
            emblem=unit.emblem or state.ruleset.emblem_of(unit),
            size=unit.size,
            body_size=body_size,
        )

    def _units_untouched_in(self, state: State) -> dict[bool, dict[str, SeenUnit]]:
        """See `Ruleset.show_sheet` for what a unit's looks may depend on."""
        before, kept = self.state, {is_open: dict(made) for is_open, made in self._units.items()}
        carried = [unit for each in (before, state) for unit in each.fielded if unit.carrier]
        for unit_id in (
            *(change.record.id for change in state.changes_since(before, Unit)),
            *(each for unit in carried for each in (unit.id, unit.carrier)),
            *(() if state.turn == before.turn else (*before.turn.acting, *state.turn.acting)),
        ):
            for made in kept.values():
                made.pop(unit_id, None)
        return kept

    def _plan_in(self, state: State) -> SeenPlan:
        before, plan = self.state, self.plan
        if state.shares(before, *THING_KINDS):
            return plan

        def things(kind: type[R], earlier: tuple[R, ...]) -> tuple[R, ...]:
            return earlier if state.shares(before, kind) else _by_id(state.all(kind))

        changed = {change.record.id for change in state.changes_since(before, Building, Floor, Wall, Opening)}
        kept = {each.id: each for each in plan.openings if each.id not in changed and each.host not in changed}
        openings = state.all(Opening)
        return SeenPlan(
            buildings=things(Building, plan.buildings),
            floors=things(Floor, plan.floors),
            walls=things(Wall, plan.walls),
            openings=tuple([kept.get(each) or _seen_opening(state, openings[each]) for each in sorted(openings)]),
            terrain=things(Terrain, plan.terrain),
            ladders=things(Ladder, plan.ladders),
            stairs=things(Stairs, plan.stairs),
            props=things(Prop, plan.props),
            labels=things(Label, plan.labels),
            zones=things(Zone, plan.zones),
            paint_order=plan.paint_order if state.shares(before, Terrain, Building) else _paint_order(state),
        )


def _body_size(state: State, unit: Unit) -> int:
    """A passenger counts as one cell, since its carrier may be unseen."""
    if unit.size == 1 or unit.carrier:
        return 1
    grid, cells = state.field.grid, state.cells_of(unit)
    return next(size for size in range(1, unit.size + 1) if len(grid.body(unit.position, size)) == len(cells))


def _is_same_round_and_order(a: State, b: State) -> bool:
    return a.shares(b, TurnOrder) and (a.turn.phase, a.turn.round) == (b.turn.phase, b.turn.round)


def _by_id(records: Mapping[str, R]) -> tuple[R, ...]:
    return tuple(map(records.__getitem__, sorted(records)))


def _seen_opening(state: State, opening: Opening) -> SeenOpening:
    host = state.host_of(opening)
    return SeenOpening(opening.id, opening.host, opening.kind, opening.state, *opening.span(host), host.level)


def _paint_order(state: State) -> PaintOrder:
    on_the_ground = (each for each in state.all(Terrain).values() if each.level == GROUND)
    return paint_order(on_the_ground, list(state.all(Building).values()))
