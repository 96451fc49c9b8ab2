"""The GM's orders to the autopilot, for a unit or a side."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules.commands.sides import SideId
from skirmish.rules.engine.command import Command, Level, Preview
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Waypoints, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.exploring import plan_walk
from skirmish.rules.movement.room import destination
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.orders import OrderKind, Orders
from skirmish.rules.records.state import State
from skirmish.rules.words import Phrase, Value, _, ngettext, pgettext

ORDERED = Wording("ordered", _("Orders for %(who)s: %(orders)s"))

ORDER_KINDS: dict[OrderKind, Phrase] = {
    "attack": pgettext("order", "Attack"),
    "hold": pgettext("order", "Hold"),
    "guard": pgettext("order", "Guard"),
    "patrol": pgettext("order", "Patrol"),
    "reach": pgettext("order", "Reach"),
    "flee": pgettext("order", "Flee"),
    "": pgettext("order", "No orders"),
}
HINTS: dict[OrderKind, Phrase] = {
    "attack": _("Seeks the enemy out, and fights to the last."),
    "hold": _("Stays at its place, and fights only from there."),
    "guard": _("Keeps to its post, looks into noises, and raises the alarm on sight."),
    "patrol": _("Walks the route round and round, looks into noises, and raises the alarm on sight."),
    "reach": _("Makes for the place before all else, and stays there."),
    "flee": _("Makes for the map's edge, and escapes."),
    "": _("Pursues its side's aim, or else fights until it is beaten."),
}

OptionalCol = Annotated[int | None, Whole(_("Column"), -(10**9), 10**9, optional=True)]
OptionalRow = Annotated[int | None, Whole(_("Row"), -(10**9), 10**9, optional=True)]


def place_named(state: State, col: int | None, row: int | None, level: int | None) -> Position | None:
    if col is None or row is None:
        return None
    place = destination(state, col, row, level)
    if not state.battle.grid.holds(place):
        raise Refusal("off-map", _("That is off the map."))
    return place


def described(state: State, orders: Orders) -> Value:
    kind = ORDER_KINDS[orders.kind]
    if ward := state.units.get(orders.ward):
        return Phrase("%(kind)s (%(unit)s)", {"kind": kind, "unit": ward.mention})
    if orders.kind == "patrol":
        return ngettext("%(kind)s (%(count)s stop)", "%(kind)s (%(count)s stops)", len(orders.places), kind=kind)
    if place := orders.place:
        return _("%(area)s (column %(col)s, row %(row)s)", area=kind, col=place.col + 1, row=place.row + 1)
    return kind


@dataclass(frozen=True, kw_only=True)
class GiveOrders(Command):
    """Replaces the orders of the unit or side that they are `to`.

    With no cell, a unit holds or guards where it stands. A patrol goes from there by any waypoints to the cell, and
    back. A guard may have a friend for his `target`.
    """

    verb = "give-orders"

    to: Annotated[str, Ref(pgettext("orders", "For"))]
    kind: Annotated[OrderKind, Choice(pgettext("order", "Order"), ORDER_KINDS)]
    target: Annotated[str, Ref(_("Guard a unit"), optional=True)] = ""
    col: OptionalCol = None
    row: OptionalRow = None
    level: Level = None
    via: Annotated[tuple[Position, ...], Waypoints(_("Waypoints"), optional=True)] = ()

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        orders, route = self._plan(context)
        said = Phrase("%(orders)s", {"orders": described(context.state, orders)})
        return Preview((said, HINTS[self.kind]), route or (orders.place and Route(orders.place)))

    def run(self, context: CommandContext) -> None:
        orders, _route = self._plan(context)
        _keep(context, orders)
        who = context.state.units.get(self.to) or context.side(self.to).name
        context.tell(ORDERED, to=ONLY_GM, who=who, orders=described(context.state, orders))

    def _plan(self, context: CommandContext) -> tuple[Orders, Route | None]:
        state = context.state
        unit = None if self.to in state.all(Side) else context.unit(self.to)
        orders = replace(_orders(state, self.to), kind=self.kind, places=(), stop=0, ward="")
        if self.kind in ("", "attack", "flee"):
            return orders, None
        if self.kind == "guard" and self.target:
            ward = context.unit(self.target)
            if ward == unit or ward.side != (unit.side if unit else self.to):
                raise Refusal("bad-ward", _("A guard's charge must be another unit of its side."), "target")
            return replace(orders, ward=ward.id), None
        place = place_named(state, self.col, self.row, self.level)
        if place is None and self.kind in ("patrol", "reach"):
            raise Refusal("no-place", _("Pick the place on the map."))
        if self.kind == "patrol" and place:
            return self._patrol(state, orders, unit, place)
        place = place or (unit.position if unit else None)
        return replace(orders, places=(place,) if place else ()), None

    def _patrol(self, state: State, orders: Orders, unit: Unit | None, end: Position) -> tuple[Orders, Route]:
        if unit is None:
            raise Refusal("not-a-unit", _("A patrol route is for one unit, not a whole side."), "to")
        stops = [*(destination(state, *stop) for stop in self.via), end]
        return replace(orders, places=(*stops, unit.position)), plan_walk(state, unit, stops)


@dataclass(frozen=True, kw_only=True)
class SetTactics(Command):
    verb = "set-tactics"

    side: SideId
    simple: Annotated[bool, Flag(_("Simple tactics: it only closes and attacks"))]

    def run(self, context: CommandContext) -> None:
        _keep(context, replace(_orders(context.state, context.side(self.side).id), simple_tactics=self.simple))


def _orders(state: State, whose: str) -> Orders:
    return state.all(Orders).get(whose) or Orders(id=whose)


def _keep(context: CommandContext, orders: Orders) -> None:
    if orders == Orders(id=orders.id):
        context.drop(orders)
    else:
        context.put(orders)


COMMANDS = (GiveOrders, SetTactics)
