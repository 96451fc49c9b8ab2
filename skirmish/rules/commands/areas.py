"""Aiming an area, leaving a lasting effect on it, and removing one."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from skirmish.geometry.area_shapes import Aim, AreaShape
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.shapes import Points
from skirmish.rules import limits
from skirmish.rules.actor import GM
from skirmish.rules.engine.action import Action, offer
from skirmish.rules.engine.command import AimedArea, Command, Level, Preview
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Outline, Refs, Whole
from skirmish.rules.engine.lasting_effects import end_area
from skirmish.rules.engine.refusals import Malformed, NotYours, Refusal
from skirmish.rules.movement.planning import standing_on
from skirmish.rules.movement.room import known_destination, require_explored
from skirmish.rules.movement.ruler import is_over_explored
from skirmish.rules.records.areas import AREA_KINDS, Area, AreaKind
from skirmish.rules.records.effects import Effect
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.words import Length, Listing, Phrase, Value, _, ngettext, pgettext

CAUGHT = Wording(
    "area-caught", _("An area catches: %(units)s"), effect=Effect(at="units", caption=_("caught"), tone="passing")
)
NOBODY_CAUGHT = Wording("area-empty", _("An area catches nobody in sight"))
LAID = Wording("area-laid", _("Left on the ground: %(area)s"))

USUAL_CELLS = 4
SHAPES: dict[AreaShape, Phrase] = {
    "circle": pgettext("area", "Circle"),
    "cone": pgettext("area", "Cone"),
    "line": pgettext("area", "Line"),
    "square": pgettext("area", "Square"),
}
SIZE = Distance(
    pgettext("area", "Size"),
    *limits.AREA_M.in_forms,
    hint=_("A circle's radius, a square's side, or a cone's or line's length."),
)
ROUNDS = Whole(_("Rounds"), 0, limits.AREA_ROUNDS.high, optional=True, hint=_("Blank: until it is removed."))


def described(area: Area) -> Phrase:
    if area.rounds is None:
        return area.title
    return ngettext("%(area)s, %(count)s round left", "%(area)s, %(count)s rounds left", area.rounds, area=area.title)


def cells_as_known(known: KnownState, aim: Aim) -> tuple[Position, ...]:
    """By the doors as a viewpoint last saw them, and no further than the ground that it has explored.

    On unexplored ground it keeps to its own level, since unknown floors decide how high a roof is.
    """
    cells, origin = aim.cells(known.field, known.shut), aim.origin(known.field)
    if known.explored is None:
        return cells
    explored = (cell for cell in cells if cell.level == origin.level and cell in known.explored)
    return tuple(cell for cell in explored if is_over_explored(known, origin, cell))


def caught_on(state: State, cells: Collection[Position], units: Iterable[Unit]) -> list[Unit]:
    """Those of some units that have any cell in an area."""
    return standing_on(state, frozenset(cells), units)


def area_preview(known: KnownState, aim: Aim) -> Preview:
    """A line for each unit in sight that would be caught."""
    cells = cells_as_known(known, aim)
    caught = caught_on(known.state, cells, known.units)
    lines = tuple(Phrase("%(unit)s", {"unit": each}) for each in _named(known, aim, caught))
    drawn = AimedArea(aim, cells, tuple(unit.id for unit in caught))
    return Preview(lines or (_("Nobody in sight is caught."),), area=drawn)


def tell_who_is_caught(context: CommandContext, aim: Aim, caught: Sequence[Unit], aimer: str) -> None:
    """Each viewpoint hears of those that it sees. Only the GM and the aimer's get distances, or hear of a miss."""
    for viewpoint in viewpoints(context.state):
        known, is_aiming = KnownState(context.state, viewpoint), viewpoint in (GM, aimer)
        if seen := [unit for unit in caught if known.sees(unit.id)]:
            named = _named(known, aim, seen) if is_aiming else [unit.mention for unit in seen]
            context.tell(CAUGHT, to=[viewpoint], units=Listing(tuple(named)))
        elif is_aiming:
            context.tell(NOBODY_CAUGHT, to=[viewpoint])


def _named(known: KnownState, aim: Aim, units: Iterable[Unit]) -> list[Value]:
    state, origin = known.state, aim.origin(known.field)

    def with_distance(unit: Unit) -> Phrase:
        away_m = min(state.ruleset.distance_m(state, origin, cell) for cell in state.cells_of(unit))
        return _("%(unit)s (%(length)s away)", unit=unit.mention, length=Length(away_m))

    return [with_distance(unit) if state.ruleset.tells_area_distances else unit.mention for unit in units]


def lay_area(context: CommandContext, kind: AreaKind, cells: Sequence[Position], rounds: int | None) -> None:
    """Leaves a lasting effect, unless it would have no cells or the battle has no room for another."""
    if cells and len(context.state.all(Area)) < limits.AREAS:
        context.put(area := Area(id=context.chance.new_id(), kind=kind, cells=tuple(cells), rounds=rounds))
        context.tell(LAID, to=[GM], area=described(area))


@dataclass(frozen=True, kw_only=True)
class AddArea(Command):
    """Says who an area catches. With a `kind` or some `rounds`, the GM leaves a lasting effect: smoke, if unnamed."""

    verb = "add-area"
    for_players = True

    shape: Annotated[AreaShape, Choice(_("Shape"), SHAPES)] = "circle"
    points: Annotated[Points, Outline(_("Points"), optional=True)]
    level: Level = None
    size_m: Annotated[float, SIZE]
    kind: Annotated[AreaKind | Literal[""], Choice(_("Leaves behind"), {"": _("Nothing"), **AREA_KINDS})] = ""
    rounds: Annotated[int | None, ROUNDS] = None

    @property
    def lasting_kind(self) -> AreaKind | None:
        return None if self.rounds == 0 else self.kind or ("smoke" if self.rounds else None)

    def aim(self, known: KnownState) -> Aim:
        grid = known.field.grid
        if not self.points:
            raise Malformed("bad-field", _("Aim the area on the map first."), "points")
        aim = Aim(self.shape, self.points, self.size_m, GROUND)
        if len(self.points) > 2 or not aim.is_pointed:
            raise Malformed("bad-field", _("Pick where it starts, and then a point that it goes towards."), "points")
        col, row, _ground = grid.cell_at(self.points[0])
        require_explored(known, origin := known_destination(known, col, row, self.level))
        if len(aim.cells_under(grid)) > limits.AREA_CELLS:
            reason = _("Too large: an area covers at most %(limit)s cells.", limit=limits.AREA_CELLS)
            raise Refusal("too-large", reason, "size_m")
        return aim._replace(level=origin.level)

    def check(self, context: CommandContext) -> None:
        self.aim(context.known)
        if self.lasting_kind and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can do that."))
        if self.lasting_kind and len(context.state.all(Area)) >= limits.AREAS:
            reason = _("A battle has at most %(limit)s lasting effects. Remove one first.", limit=limits.AREAS)
            raise Refusal("too-many", reason, "kind")

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        return area_preview(context.known, self.aim(context.known))

    def run(self, context: CommandContext) -> None:
        self.spread(context)

    def spread(self, context: CommandContext) -> list[Unit]:
        """Returns those caught. A player's area only points, so it goes by what his side knows and tries no door."""
        known, state = context.known, context.state
        aim = self.aim(known)
        cells = cells_as_known(known, aim)
        if not cells:
            raise Refusal("no-cells", _("That covers no cell. Make it larger, or aim it elsewhere."), "size_m")
        caught = caught_on(state, cells, state.fielded)
        if caught or not self.lasting_kind:
            tell_who_is_caught(context, aim, caught, known.viewpoint)
        if self.lasting_kind:
            lay_area(context, self.lasting_kind, cells, self.rounds)
        return caught


@dataclass(frozen=True, kw_only=True)
class RemoveAreas(Command):
    verb = "remove-areas"

    areas: Annotated[tuple[str, ...], Refs(_("Lasting effects"))]

    def check(self, context: CommandContext) -> None:
        if not context.state.all(Area).keys() >= set(self.areas):
            raise Refusal("unknown-area", _("That lasting effect is already gone."), "areas")

    def run(self, context: CommandContext) -> None:
        for each in self.areas:
            end_area(context, context.state.all(Area)[each])


def area_form(context: CommandContext, command: type[AddArea] = AddArea, ask: Sequence[str] = ()) -> Action:
    """The Area tool's form, with the further fields to `ask` of a ruleset's own command."""
    battle, measure = context.state.battle, context.state.battle.measure(context.state.ruleset.measure)
    blank = command(points=(), size_m=max(1, round(USUAL_CELLS * battle.cell_m / measure.metres)) * measure.metres)
    lasting = ("kind", "rounds") if context.actor.is_gm else ()
    label = _("Apply") if context.actor.is_gm else _("Tell the table")
    return offer(context, blank, label, ask=("shape", "size_m", *ask, *lasting))


COMMANDS = (AddArea, RemoveAreas)
