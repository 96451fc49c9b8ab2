"""What a declaration comes to on the field as it stands: the weapon, the way, and whether the deed can be done."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from skirmish.api import (
    GROUND,
    ROOF,
    CommandContext,
    InSight,
    KnownState,
    Length,
    MoveConditions,
    Paths,
    Position,
    Prop,
    Refusal,
    Route,
    State,
    Unit,
    _,
    move_conditions,
    paths_of,
    plan_route,
    stop_clear,
)
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat import attacks
from skirmish.rulesets.gurps.facing import hexes_between
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import Declaration
from skirmish.rulesets.gurps.turn import allowance_at


def route_to_declare(state: State, unit: Unit, action: str, stops: tuple[Position, ...]) -> Route:
    if not stops:
        return Route(unit.position)
    allowance_m = allowance_at(state, unit, ACTIONS[action].pace)
    try:
        return plan_route(state, unit, stops, allowance_m - unit.spent_m)
    except Refusal as refusal:
        if refusal.code != "too-far":
            raise
    reason = _(
        "Too far: with %(action)s, %(unit)s may move %(length)s.",
        action=ACTIONS[action].label,
        unit=unit.mention,
        length=Length(allowance_m),
    )
    raise Refusal("too-far", reason)


def route_to_walk(state: State, unit: Unit, declared: Declaration) -> Route:
    """As much of a declared path as is still open, and never more hexes than were declared."""
    route, paths, conditions = Route(unit.position), paths_of(state, unit), move_conditions(state, unit)
    allowance_m = allowance_at(state, unit, ACTIONS[declared.action].pace) - unit.spent_m
    for stop in declared.stops:
        left = declared.hexes - len(route.steps), allowance_m - route.cost_m
        route = Route(route.start, route.steps + _leg(paths, route.end, stop, conditions.after(route), *left).steps)
        if route.end != stop:
            break
    return stop_clear(state, unit, route)


def _leg(
    paths: Paths, start: Position, stop: Position, conditions: MoveConditions, hexes: int, allowance_m: float
) -> Route:
    """One leg of a declared path. To the stop or, failing that, as near to it as he can get."""
    costs = paths.reach(start, conditions, allowance_m)
    within = (each for each in costs if hexes_between(start, each) <= hexes)
    for end in sorted(within, key=lambda each: (hexes_between(each, stop), each != stop, costs[each], each)):
        if (leg := paths.route(start, [end], conditions, allowance_m)) and len(leg.steps) <= hexes:
            return leg
    return Route(start)


def pick_weapon(unit: Unit, action: str, label: str, suits: Callable[[Weapon], None] | None = None) -> Weapon | None:
    """Picks a weapon.

    The one for an action that needs one: the first that will do for it, and that `suits` does not refuse.
    """

    def require(weapon: Weapon) -> None:
        if action == "fast-draw":
            attacks.require_fast_drawable(unit, weapon)
            attacks.require_loaded(weapon)
        else:
            needs[ACTIONS[action].deed](weapon)
        if suits:
            suits(weapon)

    needs = {"attack": attacks.require_ready, "aim": attacks.require_aimable, "draw": attacks.require_unready}
    return attacks.pick_weapon(unit, label, require) if ACTIONS[action].deed in needs else None


@dataclass(frozen=True)
class Arrival:
    """A fighter at the end of his path, and what he sees from there."""

    context: CommandContext
    unit: Unit
    sight: InSight

    @classmethod
    def foreseen(cls, context: CommandContext, unit: Unit, route: Route) -> "Arrival":
        """With the doors as his side last saw them, but for those that he opens on the way."""
        opened = {door for step in route.steps for door in step.doors}
        known = KnownState(context.state, unit.side)
        return cls(context, unit.at(route.end), InSight(context.state, known.shut - opened, known.field))

    def weapon_for(self, declared: Declaration) -> Weapon | None:
        """The one named or the first that reaches the target. If none does, he may yet come nearer."""
        try:
            return pick_weapon(self.unit, declared.action, declared.weapon, partial(self._require_reach, declared))
        except Refusal:
            return pick_weapon(self.unit, declared.action, declared.weapon)

    def hindrance(self, declared: Declaration) -> Refusal | None:
        """Why the deed cannot be done from here, if it cannot."""
        try:
            if prop := self.context.state.all(Prop).get(declared.target):
                self.require_at_hand(prop)
            pick_weapon(self.unit, declared.action, declared.weapon, partial(self._require_reach, declared))
        except Refusal as refusal:
            return refusal
        return None

    def require_at_hand(self, prop: Prop) -> None:
        """He must stand on one of an object's hexes, or on one that touches it."""
        state, field = self.context.state, self.sight.field
        own, touching = state.cells_of(self.unit), state.touching(self.unit, self.sight.shut, field)

        def is_at_hand(cell: Position) -> bool:
            walled_off = field.steps.can_stand(cell) and cell not in touching
            return cell in own or (any(hexes_between(each, cell) <= 1 for each in own) and not walled_off)

        # From a roof, one can reach down to what stands on the ground.
        is_on_his_level = self.unit.level == prop.level or (self.unit.level, prop.level) == (ROOF, GROUND)
        if not (is_on_his_level and any(is_at_hand(cell.on(prop.level)) for cell in prop.cells(field.grid))):
            reason = _("The path must end at %(thing)s, or beside it.", thing=prop.name or prop.title)
            raise Refusal("out-of-reach", reason, "target")

    def _require_reach(self, declared: Declaration, weapon: Weapon) -> None:
        state, deed = self.context.state, ACTIONS[declared.action].deed
        if deed == "draw":
            return
        target = attacks.target_of(self.context, self.unit, declared.target)
        if deed == "aim":
            attacks.require_sight(state, self.unit, target, self.sight)
        else:
            attacks.require_reach(state, self.unit, target, weapon, self.sight)
