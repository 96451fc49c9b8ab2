"""What one viewpoint may know, built from allowed fields. Everything shown to anyone comes from here."""

from dataclasses import replace
from operator import attrgetter

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.sight.polygons import Ground
from skirmish.rules.actor import GM
from skirmish.rules.cards import Card
from skirmish.rules.display import QueueEntry
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Marker
from skirmish.rules.records.paint_order import paint_order
from skirmish.rules.records.plan import Building, Label, Ladder, Opening, Prop, Terrain, Wall, Zone
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State, move_left_m, round_name
from skirmish.rules.records.turn import TurnOrder
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.visibility.seen import Progress, SeenOpening, SeenPlan, SeenSide, SeenUnit, Setting

FIXED_THINGS = (Building, Wall, Terrain, Ladder, Prop, Label, Zone)


class Perspective:
    """One viewpoint's view of one state.

    Each part is worked out when first asked for. Templates are handed the parts, never the state.
    """

    def __init__(self, state: State, viewpoint: str) -> None:
        self._state = state
        self._known = KnownState(state, viewpoint)
        self.viewpoint = viewpoint
        self.is_gm = viewpoint == GM
        self._kept_units: dict[str, SeenUnit] = {}

    def after(self, state: State) -> "Perspective":
        """The same viewpoint's perspective of another state. It takes over whatever still holds of this one."""
        if state is self._state:
            return self
        later, before = Perspective(state, self.viewpoint), self._state
        if state.geometry is not before.geometry or not state.shares(before, Battle, Side):
            return later
        later.setting, later.sides = self.setting, self.sides
        if "units" in vars(self) and state.shares(before, TurnOrder) and state.turn.round == before.turn.round:
            later._kept_units = self._units_untouched_in(state)
        if "plan" in vars(self) and state.turn.phase == before.turn.phase and state.shares(before, *FIXED_THINGS):
            later.plan = self._plan_with_doors_of(later)
        return later

    @cached_property
    def setting(self) -> Setting:
        battle, ruleset = self._state.battle, self._state.ruleset
        return Setting(battle.name, ruleset.key, ruleset.queue_title, ruleset.measure, battle.grid, battle.picture)

    @cached_property
    def progress(self) -> Progress:
        state, turn, battle = self._state, self._state.turn, self._state.battle
        acting = tuple(filter(self._known.sees, turn.acting)) if turn.phase == "play" else ()
        asked = {
            question.query.side or GM
            for question in state.all(Question).values()
            if self.is_gm or any(map(self._known.sees, question.participants))
        }
        return Progress(
            phase=turn.phase,
            round=turn.round,
            round_name=round_name(state),
            limit_m=(battle.round_limit_m or battle.move_limit_m) if state.ruleset.has_move_limit else None,
            acting=acting,
            others_acting=turn.phase == "play" and bool(turn.acting) and not acting,
            waiting_for=tuple(sorted(asked)),
        )

    @cached_property
    def sides(self) -> dict[str, SeenSide]:
        return {side.id: _seen_side(side) for side in self._state.sides}

    @cached_property
    def units(self) -> dict[str, SeenUnit]:
        """Those in sight on the map."""
        kept = self._kept_units
        return {unit.id: kept.get(unit.id) or self._seen_unit(unit) for unit in self._known.units}

    @cached_property
    def departed(self) -> dict[str, SeenUnit]:
        """Its own units that have left the map."""
        gone = (unit for unit in self._state.units.values() if unit.fate and self._known.sees(unit.id))
        return {unit.id: self._seen_unit(unit) for unit in sorted(gone, key=lambda unit: (unit.name, unit.id))}

    @cached_property
    def cards(self) -> list[tuple[SeenUnit, Card]]:
        """For each unit whose sheet is open, on the map or off it, by side and name."""
        state, roster = self._state, self._state.ruleset.roster
        units = sorted((self.units | self.departed).values(), key=lambda unit: (unit.side.rank, unit.name, unit.id))
        return [
            (unit, roster.card(roster.sheet(state.units[unit.id].sheet), state.battle.house_rules))
            for unit in units
            if self._known.reads_sheets_of(unit.side.id)
        ]

    @property
    def markers(self) -> tuple[Marker, ...]:
        return self._known.knowledge.markers

    @cached_property
    def queue(self) -> tuple[QueueEntry, ...]:
        entries = self._state.ruleset.queue(self._known)
        if self._state.turn.phase == "play":
            return tuple(entries)
        return tuple(entry._replace(status="waiting") for entry in entries)

    @cached_property
    def panel(self) -> object:
        return self._state.ruleset.show_panel(self._known)

    @cached_property
    def plan(self) -> SeenPlan:
        state = self._state
        zones = state.all(Zone) if state.turn.phase == "deployment" else {}
        return SeenPlan(
            buildings=tuple(each for _id, each in sorted(state.all(Building).items())),
            walls=tuple(each for _id, each in sorted(state.all(Wall).items())),
            openings=self._seen_openings(),
            terrain=tuple(each for _id, each in sorted(state.all(Terrain).items())),
            ladders=tuple(each for _id, each in sorted(state.all(Ladder).items())),
            props=tuple(each for _id, each in sorted(state.all(Prop).items())),
            labels=tuple(each for _id, each in sorted(state.all(Label).items()) if self.is_gm or not each.secret),
            zones=tuple(each for _id, each in sorted(zones.items()) if self.is_gm or each.side == self._known.side),
            paint_order=paint_order(state.all(Terrain).values(), list(state.all(Building).values())),
        )

    @cached_property
    def cut_away(self) -> frozenset[str]:
        """The buildings with a unit in sight inside."""
        obstacles = self._state.field.obstacles
        indoors = (unit.position for unit in self._known.units if unit.level == GROUND)
        return frozenset(obstacles.layout.roofs[roof].id for cell in indoors for roof in obstacles.roofs_over(cell))

    @cached_property
    def visibility_polygons(self) -> dict[Position, Ground] | None:
        """The ground in sight from each of a side's posts, or None when nothing is shaded.

        Spectators of several sides get no shading: its outline would show where unseen units stand.
        """
        state, side = self._state, self._known.side
        if not (state.battle.fog and side):
            return None
        known, range_m = self._known, state.battle.sight_range_m
        posts = sorted(InSight(state).posts(side))
        return {post: known.field.visibility_polygons.ground_seen(post, known.shut, range_m) for post in posts}

    def _units_untouched_in(self, state: State) -> dict[str, SeenUnit]:
        """See `Ruleset.show_sheet` for what a unit's looks may depend on."""
        before, kept = self._state, dict(self.units)
        if state.turn.phase != before.turn.phase:
            return {}
        carried = (unit for each in (before, state) for unit in each.fielded if unit.carrier)
        for unit_id in (
            *(change.record.id for change in state.changes_since(before, Unit)),
            *(each for unit in carried for each in (unit.id, unit.carrier)),
            *(() if state.turn == before.turn else (*before.turn.acting, *state.turn.acting)),
        ):
            kept.pop(unit_id, None)
        return kept

    def _plan_with_doors_of(self, later: "Perspective") -> SeenPlan:
        changed = {change.record.id for change in later._state.changes_since(self._state, Opening)}
        changed.update(door for door, _ in self._known.knowledge.doors.items() ^ later._known.knowledge.doors.items())
        if not changed:
            return self.plan
        if later._known.field is not self._known.field:
            return replace(self.plan, openings=later._seen_openings())
        openings = self.plan.openings
        now = {each: later._seen_opening(opening) for each in changed if (opening := later._known.opening(each))}
        return replace(self.plan, openings=tuple(map(now.get, map(attrgetter("id"), openings), openings)))

    def _seen_openings(self) -> tuple[SeenOpening, ...]:
        return tuple(self._seen_opening(each) for _id, each in sorted(self._known.openings.items()))

    def _seen_opening(self, opening: Opening) -> SeenOpening:
        return SeenOpening(opening.id, opening.host, opening.kind, opening.state, *self._state.span_of(opening))

    def _seen_unit(self, unit: Unit) -> SeenUnit:
        state, is_open = self._state, self._known.reads_sheets_of(unit.side)
        return SeenUnit(
            id=unit.id,
            name=unit.name,
            side=self.sides[unit.side],
            position=unit.position,
            centre=state.field.grid.centre(unit.position),
            elevation_m=state.field.obstacles.elevation_m(unit.position),
            hidden=unit.hidden,
            carrier=unit.carrier if self._known.sees(unit.carrier) else "",
            fate=unit.fate,
            is_acting=unit.id in self.progress.acting,
            allowance_m=state.ruleset.allowance_m(state, unit) if is_open else None,
            move_left_m=move_left_m(state, unit) if is_open else None,
            sheet=state.ruleset.show_sheet(state, unit, is_open=is_open),
        )


def _seen_side(side: Side) -> SeenSide:
    return SeenSide(side.id, side.name, side.rank, side.run_by_players)
