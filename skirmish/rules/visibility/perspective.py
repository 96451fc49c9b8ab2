"""What one viewpoint may know, built from allowed fields. Everything shown to anyone comes from here."""

from bisect import bisect_left
from dataclasses import replace
from operator import attrgetter

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.sight.polygons import Ground
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.cards import Card
from skirmish.rules.display import QueueEntry
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.knowledge import Marker
from skirmish.rules.records.noises import Heard, SeenNoise
from skirmish.rules.records.pictures import LaidPicture, laid_pictures
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State, round_name
from skirmish.rules.visibility.explored_ground import Areas, ExploredGround, explored_by, explorers, has_unexplored
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_plan import KnownPlan
from skirmish.rules.visibility.known_state import KnownState, sides_behind
from skirmish.rules.visibility.seen import Progress, SeenLink, SeenOpening, SeenPlan, SeenSide, SeenUnit, Setting
from skirmish.rules.visibility.seen_aims import SeenAim, seen_aims
from skirmish.rules.visibility.seen_light import SeenLight
from skirmish.rules.visibility.seen_queue import seen_queue
from skirmish.rules.visibility.shared_parts import SharedParts
from skirmish.rules.visibility.strength import Strength, strengths


class Perspective:
    """One viewpoint's view of one state.

    Each part is worked out when first asked for. Templates are handed the parts, never the state.
    """

    def __init__(self, state: State, viewpoint: str, shared: SharedParts | None = None) -> None:
        """`shared` are the parts that it has in common with other perspectives, of this state or another."""
        self._state = state
        self._known = KnownState(state, viewpoint)
        self._shared = shared.after(state) if shared else SharedParts(state)
        self._earlier_plan: KnownPlan | None = None
        self.viewpoint = viewpoint
        self.is_gm = viewpoint == GM

    def after(self, state: State, shared: SharedParts | None = None) -> "Perspective":
        """The same viewpoint's perspective of another state. It takes over whatever still holds of this one."""
        if state is self._state:
            return self
        later = Perspective(state, self.viewpoint, shared or self._shared)
        later._earlier_plan = vars(self).get("_known_plan", self._earlier_plan)
        if "plan" in vars(self) and later._plan_inputs == self._plan_inputs:
            later.plan, later._known_plan = self.plan, self._known_plan
        if "strengths" in vars(self) and later._strength_inputs == self._strength_inputs:
            later.strengths = self.strengths
        return later

    @property
    def setting(self) -> Setting:
        return self._shared.setting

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

    @property
    def sides(self) -> dict[str, SeenSide]:
        return self._shared.sides

    @cached_property
    def units(self) -> dict[str, SeenUnit]:
        """Those in sight on the map."""
        return self._seen_units(self._known.units)

    @cached_property
    def departed(self) -> dict[str, SeenUnit]:
        """Its own units that have left the map."""
        gone = [unit for unit in self._state.units.values() if unit.fate and self._known.sees(unit.id)]
        return self._seen_units(sorted(gone, key=attrgetter("name", "id")))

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
    def markers_drawn(self) -> tuple[Marker, ...]:
        """A unit that was left lying is drawn among the `fallen` instead."""
        lying = {mark.unit for mark in self._known.knowledge.fallen}
        return tuple(marker for marker in self.markers if marker.unit not in lying)

    @cached_property
    def fallen(self) -> tuple[Marker, ...]:
        """Where units fell: its own, and those that it saw fall."""
        own = (unit for unit in self.departed.values() if unit.fate == "fallen")
        marks = {unit.id: Marker(unit.id, unit.name, unit.side.id, unit.position, 0, size=unit.size) for unit in own}
        marks |= {mark.unit: mark for mark in self._known.knowledge.fallen}
        return tuple(marks[each] for each in sorted(marks))

    @cached_property
    def areas(self) -> tuple[Area, ...]:
        """The lasting effects, as far as it has seen them."""
        return self._known.areas

    @cached_property
    def aims(self) -> tuple[SeenAim, ...]:
        return seen_aims(self._known) if self._state.all(BattleAim) else ()

    @cached_property
    def noises(self) -> tuple[SeenNoise, ...]:
        """What its side has lately heard and not seen."""
        heard = self._state.all(Heard).get(self._known.side)
        return heard.markers(self._state.turn.round) if heard else ()

    @cached_property
    def links(self) -> tuple[SeenLink, ...]:
        state, seen = self._state, {}
        for link in state.ruleset.links(state) if state.turn.phase == "play" else ():
            unit, other = self.units.get(link.unit), self.units.get(link.other)
            if unit and (other or (link.path and not link.other)):
                key = f"{link.shape}-{link.unit}-{link.other}"
                line = unit.position, *link.path, *([other.position] if other else [])
                seen[key] = SeenLink(key, link.shape, unit.side, line, (unit.body_size, (other or unit).body_size))
        return tuple(seen[each] for each in sorted(seen))

    @property
    def winner(self) -> SeenSide | None:
        return self.sides.get(self._state.turn.winner)

    @cached_property
    def strengths(self) -> tuple[Strength, ...]:
        return strengths(self._known, self._shared.headcounts, self.sides.values())

    @cached_property
    def queue(self) -> tuple[QueueEntry, ...]:
        return tuple(seen_queue(self._known))

    @cached_property
    def panel(self) -> object:
        return self._state.ruleset.show_panel(self._known)

    @property
    def explored(self) -> ExploredGround | None:
        """The ground it knows, or None if it knows it all."""
        return self._known.explored

    @property
    def spectators_lack_ground(self) -> bool:
        """Whether they get none of what is explored, which would show one side of players where another has been."""
        return self._state.battle.unexplored and len(sides_behind(self._state, SPECTATORS)) > 1

    @cached_property
    def explored_areas(self) -> dict[str, Areas] | None:
        """The ground it knows or, for the GM, that each side of players knows. None if nothing is to be shaded."""
        if self.is_gm and has_unexplored(self._state):
            return {side: explored_by(self._state, side).areas for side in explorers(self._state)}
        return {self._known.side or self.viewpoint: self._known_plan.areas} if self._known_plan else None

    @cached_property
    def masked_pictures(self) -> tuple[LaidPicture, ...]:
        """The pictures that it gets only as tiles of explored ground. No template may have these."""
        return laid_pictures(self._state) if self.explored else ()

    @cached_property
    def plan(self) -> SeenPlan:
        whole, side = self._known_plan.plan if self._known_plan else self._shared.plan, self._known.side
        zones = whole.zones if self._state.turn.phase == "deployment" else ()
        return replace(
            whole,
            openings=self._as_last_seen(whole.openings),
            labels=tuple(each for each in whole.labels if self.is_gm or not each.secret),
            zones=tuple(each for each in zones if self.is_gm or each.side == side),
        )

    @cached_property
    def light(self) -> SeenLight:
        return SeenLight(self._known)

    @cached_property
    def cut_away(self) -> frozenset[str]:
        """The buildings with a unit in sight inside."""
        indoors, units = self._shared.roofs_over, self.units
        return frozenset([building for unit, buildings in indoors.items() if unit in units for building in buildings])

    @cached_property
    def visibility_polygons(self) -> dict[Position, Ground] | None:
        """The ground in sight from each of a side's posts, or None when nothing is shaded.

        Spectators of several sides get no shading: its outline would show where unseen units stand. At night the
        dark takes its place, since it would outline what has no light on it.
        """
        state, side = self._state, self._known.side
        if not (state.battle.fog and side and state.battle.light == "day"):
            return None
        return {post: self._ground_seen(post, GROUND) for post in sorted(InSight(state).posts(side))}

    @cached_property
    def storey_polygons(self) -> dict[Position, Ground]:
        """What each post upstairs or in a cellar has in sight on its own level."""
        indoors = (post for post in self.visibility_polygons or () if post.level not in (GROUND, ROOF))
        return {post: self._ground_seen(post, post.level) for post in indoors}

    def _ground_seen(self, post: Position, level: int) -> Ground:
        known, state = self._known, self._state
        ground = known.field.visibility_polygons.ground_seen(post, known.shut, state.battle.sight_range_m, level)
        return state.haze.cut(ground, post)

    @cached_property
    def _known_plan(self) -> KnownPlan | None:
        ground = self.explored
        return KnownPlan(self._state, self._shared.plan, ground, self._earlier_plan) if ground else None

    @property
    def _plan_inputs(self) -> tuple[object, ...]:
        return self._shared.plan, self._known.knowledge.doors, self._known.side, self._state.turn.phase, self.explored

    @property
    def _strength_inputs(self) -> tuple[object, ...]:
        knowledge = self._known.knowledge
        return (
            self._shared.headcounts,
            knowledge.in_sight,
            knowledge.last_seen,
            self._known.side,
            self.sides,
            self._state.out,
        )

    def _as_last_seen(self, openings: tuple[SeenOpening, ...]) -> tuple[SeenOpening, ...]:
        """The true openings, in order of id, with those that are secret or have changed unseen put right."""
        doubtful = self._state.all(Opening).keys() & self._state.secret.union(self._known.knowledge.doors)
        seen = list(openings)
        for opening_id in doubtful:
            index = bisect_left(seen, opening_id, key=attrgetter("id"))
            if index == len(seen) or seen[index].id != opening_id:
                continue
            if known := self._known.opening(opening_id):
                seen[index] = replace(seen[index], state=known.state)
            else:
                del seen[index]
        return tuple(seen) if doubtful else openings

    def _seen_units(self, units: list[Unit]) -> dict[str, SeenUnit]:
        known, shared = self._known, self._shared
        is_open = {side: known.reads_sheets_of(side) for side in self.sides}
        seen = {unit.id: shared.unit(unit, is_open[unit.side]) for unit in units}
        for unit in units if self.is_gm else ():
            if sheet := self._state.ruleset.show_gm_sheet(self._state, unit):
                seen[unit.id] = replace(seen[unit.id], sheet=sheet)
        carried_unseen = [unit.id for unit in units if unit.carrier and not known.sees(unit.carrier)]
        return seen | {each: replace(seen[each], carrier="") for each in carried_unseen}
