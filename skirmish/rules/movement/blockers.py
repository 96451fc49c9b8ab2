"""Why a unit cannot get somewhere: the search is tried again without each kind of thing that might be in the way."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import shapely

from skirmish.geometry.battlefield import Battlefield, Part, PartlyKnownField
from skirmish.geometry.bodies import bodies
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.geometry.movement.steps import ROOFS_TOUCH_M, SAFE_DROP_M
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Length, Phrase, _

NO_LADDER = _(
    "There is no ladder near enough, and a drop of over %(length)s is for the GM to rule on.",
    length=Length(SAFE_DROP_M),
)
NO_WAY_DOWN = _(
    "No stairs or ladder that can be used lead down, and a drop of over %(length)s is for the GM to rule on.",
    length=Length(SAFE_DROP_M),
)

Cause = Part | Literal["sealed", "enemies", "doors", "windows"]

# Where removing either of two would do, the earlier is named.
CAUSES: dict[Cause, Phrase] = {
    "sealed": _("A locked or barred door or window is in the way."),
    "enemies": _("The enemy blocks the way."),
    "doors": _("%(unit)s cannot use the doors or ladders on the way."),
    "windows": _("%(unit)s cannot climb through a window."),
    "objects": _("There is no way through: an object blocks it."),
    "impassable": _("There is no way through: impassable ground blocks it."),
}


def unexplored() -> Refusal:
    """The one refusal for all that lies beyond explored ground, whatever that is."""
    return Refusal("unexplored", _("That ground, or the way to it, is unexplored. Walk to its edge, or open a door."))


def why_no_footing(field: Battlefield, position: Position) -> Phrase:
    if not field.obstacles.has_floor(position):
        return _("There is no floor there on this level: %(level)s.", level=level_name(position.level))
    if position in field.obstacles.blocked_cells:
        return _("Nobody can stand there. An object is in the way.")
    if field.obstacles.impassable_on(position.level).at(field.grid.centre(position)):
        return _("Nobody can stand there. The ground is impassable.")
    return _("Nobody can stand there. A wall runs through the cell.")


def why_no_route(
    field: Battlefield, unit: Unit, stops: Sequence[Position], conditions: MoveConditions, horizon_m: float
) -> Refusal:
    """The refusal for stops through which no route was found within the horizon."""
    if field.grid.distance_m(unit.position, stops[-1]) <= horizon_m / 2:
        for start, goal in pairwise([unit.position, *stops]):
            if not bodies(field, unit.size).paths.joins(start, goal, conditions):
                return why_no_way(field, unit, start, goal, conditions)
    return Refusal("too-far", _("Too far: %(unit)s cannot get there this round.", unit=unit.mention))


def why_no_way(field: Battlefield, unit: Unit, start: Position, goal: Position, conditions: MoveConditions) -> Refusal:
    """The refusal for two places that no way joins, which names what is in the way."""
    size, unhindered = unit.size, MoveConditions()
    if size > 1 and not bodies(field, size).paths.joins(start, goal, unhindered):
        if field.paths.joins(start, goal, unhindered):
            reason = _("%(unit)s is too large for the gaps on the way, even by squeezing.", unit=unit.mention)
            return Refusal("too-large", reason)
        size = 1

    @cache
    def joins(variant: Battlefield, eased: MoveConditions) -> bool:
        return (variant, eased) != (field, conditions) and bodies(variant, size).paths.joins(start, goal, eased)

    def joins_without(causes: Set[Cause]) -> bool:
        parts = frozenset(part for part in get_args(Part) if part in causes)
        return joins(field.without(parts), _eased(conditions, causes))

    causes = set(CAUSES)
    if not joins_without(causes):
        if isinstance(field, PartlyKnownField):
            return unexplored()
        if missing := _missing_stairs(field, start, goal):
            return Refusal("no-way", missing)
        if start.level == goal.level == ROOF and _is_gap_between(field, start, goal):
            return Refusal("no-way", _("There is no way across the gap between the roofs."))
        if {start.level, goal.level} not in ({ROOF}, {ROOF, GROUND}) or joins_without({*causes, "walls"}):
            return Refusal("no-way", _("There is no way through: walls block it."))
        if start.level == goal.level:
            return Refusal("no-way", _("The roofs differ too much in height, and no ladder joins them."))
        return Refusal("no-way", NO_LADDER)
    for cause in reversed(CAUSES):
        if len(causes) > 1 and joins_without(causes - {cause}):
            causes.remove(cause)
    reason = next(reason for cause, reason in CAUSES.items() if cause in causes)
    if reason is CAUSES["doors"] and field.obstacles.layout.flights:
        reason = _("%(unit)s cannot use the doors, stairs or ladders on the way.")
    return Refusal("no-way", reason.saying({"unit": unit.mention}))


def _missing_stairs(field: Battlefield, start: Position, goal: Position) -> Phrase | None:
    """For a way to or from an upper floor or a cellar, the stairs that it lacks, if it does."""
    if {start.level, goal.level} <= {GROUND, ROOF}:
        return None
    from_start, from_goal = map(field.steps.between_levels.slabs_joined, (start, goal))
    if not from_start.isdisjoint(from_goal):
        return None
    if None not in from_goal:
        return _("No stairs or ladder that can be used lead there: %(level)s.", level=level_name(goal.level))
    if is_cellar(start.level):
        return _("No stairs or ladder that can be used lead out of this cellar.")
    return NO_WAY_DOWN


def _eased(conditions: MoveConditions, causes: Set[Cause]) -> MoveConditions:
    abilities = MoveAbilities() if "doors" in causes else conditions.abilities
    return MoveConditions(
        closed=conditions.closed,
        sealed=frozenset() if "sealed" in causes else conditions.sealed,
        enemies=frozenset() if "enemies" in causes else conditions.enemies,
        abilities=replace(abilities, uses_windows=conditions.abilities.uses_windows or "windows" in causes),
    )


def _is_gap_between(field: Battlefield, a: Position, b: Position) -> bool:
    ends, roofs = (field.grid.centre(a), field.grid.centre(b)), field.obstacles.roofs
    in_the_air = shapely.LineString(ends).difference(shapely.union_all([roofs.polygons[i] for i in roofs.along(*ends)]))
    return any(stretch.length > ROOFS_TOUCH_M for stretch in shapely.get_parts(in_the_air))
