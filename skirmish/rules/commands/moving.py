"""Moving, deploying, placing by ruling, and taking a move back."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import ROOF, Position
from skirmish.geometry.paths import Route
from skirmish.geometry.shapes import encloses
from skirmish.rules.command import Col, Command, Level, Preview, Row, UnitId
from skirmish.rules.commands.answering import ruling_warnings
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.hindrances import why_no_way
from skirmish.rules.inputs import Waypoints
from skirmish.rules.knowledge import places_freely
from skirmish.rules.marching import march, put_at
from skirmish.rules.memory import LastMove, Moment
from skirmish.rules.movement import destination, foreseen_contact, going_for, move_left_m, plan_route, require_room
from skirmish.rules.plan import Opening, Zone
from skirmish.rules.refusals import NotYours, Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import Length, Listing, _
from skirmish.rules.zones import zone_of

PLACED = Wording("placed", _("Ruling: the GM places %(unit)s"))
TOOK_BACK = Wording("took-back", _("%(unit)s takes the move back"))


@dataclass(frozen=True, kw_only=True)
class ToCell(Command):
    unit: UnitId
    col: Col
    row: Row
    level: Level = None

    def goal(self, state: State) -> Position:
        """With no level named, a unit keeps to its own."""
        return destination(
            state, self.col, self.row, state.units[self.unit].level if self.level is None else self.level
        )


@dataclass(frozen=True, kw_only=True)
class Move(ToCell):
    """Walks a unit by the cheapest route. Before the start it deploys the unit instead.

    It may be deployed on the cell of a unit that the sender does not see: see `footing.find_footing`.
    """

    verb = "move"
    for_players = True

    via: Annotated[tuple[Position, ...], Waypoints(_("Waypoints"), optional=True)] = ()

    def check(self, table: Table) -> None:
        self._plan(table)

    def preview(self, table: Table) -> Preview:
        state, route = table.state, self._plan(table)
        unit = state.units[self.unit]
        if state.turn.phase == "deployment":
            is_blind = state.battle.fog and not table.actor.is_gm and places_freely(state, table.actor.side)
            caveat = [_("you will see from there once the battle starts")] if is_blind else []
            return Preview((_("Deploy %(unit)s here", unit=unit.mention), *caveat), route)
        left_m = move_left_m(state, unit) - route.cost_m
        lines = [_("%(length)s, leaving %(left)s", length=Length(route.cost_m), left=Length(max(0.0, left_m)))]
        if route.end.level == ROOF:
            lines.append(_("on the roof"))
        if enemies := foreseen_contact(table.outlook, unit, route):
            lines.append(_("in contact with %(units)s", units=Listing(tuple(each.mention for each in enemies))))
        return Preview(tuple(lines), route)

    def run(self, table: Table) -> None:
        before, route = table.state, self._plan(table)
        unit = before.units[self.unit]
        if before.turn.phase == "deployment":
            put_at(table, unit, route.end)
            return
        walked = march(table, unit, route)
        before.ruleset.moved(table, table.state.units[unit.id], walked)
        _remember(table, before, unit, cut_short=walked != route)

    def _plan(self, table: Table) -> Route:
        state, unit = table.state, movable_unit(table, self.unit)
        goal = self.goal(state)
        if state.turn.phase == "deployment":
            _require_deployable(table, unit, goal)
            return Route(goal)
        via = [destination(state, *stop) for stop in self.via]
        return plan_route(state, unit, [*via, goal], move_left_m(state, unit))


def movable_unit(table: Table, unit_id: str) -> Unit:
    """A unit that the sender may move, or deploy, now."""
    state, unit = table.state, table.unit(unit_id)
    if state.turn.phase != "deployment":
        state.ruleset.check_move(table, table.acting_unit(unit_id))
    elif unit.side == table.actor.side or table.actor.is_gm or not state.ruleset.deploys(state, table.actor.side, unit):
        table.own_unit(unit_id)
        if not (table.actor.is_gm or state.ruleset.deploys(state, table.actor.side, unit)):
            raise Refusal("not-deploying", _("You cannot place %(unit)s now.", unit=unit.mention))
        needs_zone = not table.actor.is_gm and state.ruleset.deploys(state, table.actor.side, unit) == "zone"
        if needs_zone and zone_of(state, unit.side) is None:
            raise Refusal("no-zone", _("The GM has not given your side a deployment zone."))
    table.require_fresh(unit)
    if unit.fate:
        raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
    if unit.carrier:
        raise Refusal("carried", _("%(unit)s moves with the unit it has joined.", unit=unit.mention))
    return unit


def _require_deployable(table: Table, unit: Unit, goal: Position) -> None:
    state = table.state
    require_room(table.outlook, goal, unit)
    if table.actor.is_gm:
        return
    if state.ruleset.deploys(state, table.actor.side, unit) != "anywhere":
        _require_in_zone(state, unit, goal)
    going = replace(going_for(state, unit), enemies=frozenset())
    if state.field.paths.is_shut_off(goal, unit.position, going):
        raise why_no_way(state.field, unit, unit.position, goal, going)


def _require_in_zone(state: State, unit: Unit, goal: Position) -> None:
    zones = [zone for zone in state.all(Zone).values() if zone.side == unit.side]
    if not any(encloses(zone.points, state.field.grid.centre(goal)) for zone in zones):
        raise Refusal("outside-zone", _("That is outside your side's deployment zone."))


def _remember(table: Table, before: State, unit: Unit, *, cut_short: bool) -> None:
    changed = [change.record for change in table.state.changes_since(before)]

    def moment(state: State) -> Moment:
        units = tuple(state.units[each.id] for each in changed if isinstance(each, Unit))
        openings = tuple(state.all(Opening)[each.id] for each in changed if isinstance(each, Opening))
        return Moment(units, openings, state.turn, state.agenda)

    move = LastMove(id=unit.id, side=unit.side, seat=table.actor.seat, before=moment(before), after=moment(table.state))
    table.put(replace(move, spoiled_by="discovery") if cut_short else move)


@dataclass(frozen=True, kw_only=True)
class Place(ToCell):
    """The GM sets a unit down anywhere it can stand, whatever the turn, the walls or the limit."""

    verb = "place"

    def check(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        require_room(table.outlook, self.goal(table.state), unit)

    def preview(self, table: Table) -> Preview:
        self.check(table)
        line = _("Place %(unit)s here, as a ruling", unit=table.unit(self.unit).mention)
        return Preview((line, *ruling_warnings(table.state, self.unit)), Route(self.goal(table.state)))

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        put_at(table, replace(unit, fate="", carrier=""), self.goal(table.state))
        if table.state.turn.phase != "deployment":
            table.tell(PLACED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class TakeBack(Command):
    verb = "take-back"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        state, unit = table.state, table.own_unit(self.unit)
        move = state.all(LastMove).get(unit.id)
        if move is None:
            raise Refusal("no-move", _("%(unit)s has no move to take back.", unit=unit.mention))
        if not table.actor.is_gm and move.seat != table.actor.seat:
            raise NotYours("not-yours", _("Someone else made that move."))
        if move.spoiled_by == "dice":
            raise Refusal("dice-rolled", _("Dice have been rolled since that move."))
        if move.spoiled_by == "discovery":
            raise Refusal("learned", _("Your side has seen something new since setting off."))
        if not all(map(state.holds, (*move.after.units, *move.after.openings, move.after.turn))):
            raise Refusal("changed", _("%(unit)s has done something else since that move.", unit=unit.mention))
        require_room(table.outlook, self._origin(move), unit)

    def run(self, table: Table) -> None:
        state = table.state
        move = state.all(LastMove)[self.unit]
        order_changed = move.before.agenda != move.after.agenda
        taken = state.occupants.get(self._origin(move), state.units[self.unit]).id != self.unit
        if taken or (order_changed and not state.holds(move.after.agenda)):
            raise Refusal("changed", _("Too much has changed since that move."))
        table.put(*move.before.units, *move.before.openings, move.before.turn)
        if order_changed:
            table.put(move.before.agenda)
        table.drop(move)
        table.tell(TOOK_BACK, unit=state.units[self.unit])

    def _origin(self, move: LastMove) -> Position:
        return next(unit.position for unit in move.before.units if unit.id == self.unit)


COMMANDS = (Move, Place, TakeBack)
