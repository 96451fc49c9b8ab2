"""Moving, deploying, placing by ruling, and taking a move back."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.bodies import bodies
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules.engine.command import Col, Command, Level, Preview, Row, UnitId
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Waypoints
from skirmish.rules.engine.pending_questions import ruling_warnings
from skirmish.rules.engine.placement import put_at
from skirmish.rules.engine.refusals import NotYours, Refusal
from skirmish.rules.movement.blockers import why_no_way
from skirmish.rules.movement.errands import let_guards_walk
from skirmish.rules.movement.exploring import plan_walk, walk_with_party
from skirmish.rules.movement.planning import foreseen_contact, move_conditions, plan_route
from skirmish.rules.movement.room import destination, known_destination, places_taken, require_room
from skirmish.rules.movement.walking import walk_route
from skirmish.rules.movement.zones import is_in_zone, zone_of
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.last_move import LastMove, MoveSnapshot
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.records.storeys import level_name
from skirmish.rules.records.turn import TurnOrder
from skirmish.rules.visibility.known_state import KnownState, places_freely
from skirmish.rules.words import Length, Listing, Phrase, _

PLACED = Wording("placed", _("Ruling: the GM places %(unit)s"))
TOOK_BACK = Wording("took-back", _("%(unit)s takes the move back"))


@dataclass(frozen=True, kw_only=True)
class ToCell(Command):
    """The base of the commands that send a unit to a cell."""

    unit: UnitId
    col: Col
    row: Row
    level: Level = None

    def goal(self, state: State) -> Position:
        """The position named. With no level, a unit keeps to its own."""
        return destination(state, self.col, self.row, self.level, state.units[self.unit].level)


@dataclass(frozen=True, kw_only=True)
class Move(ToCell):
    """Walks a unit by the cheapest route. Before the start it deploys the unit instead.

    While exploring it has no allowance, and its followers come after it.

    It may be deployed on the cell of a unit that the sender does not see: see `engine.footing`.
    """

    verb = "move"
    for_players = True

    via: Annotated[tuple[Position, ...], Waypoints(_("Waypoints"), optional=True)] = ()

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        state, route = context.state, self._plan(context)
        unit = state.units[self.unit]
        if state.turn.phase == "deployment":
            is_blind = state.battle.fog and not context.actor.is_gm and places_freely(state, context.actor.side)
            caveat = [_("you will see from there once the battle starts")] if is_blind else []
            return Preview((_("Deploy %(unit)s here", unit=unit.mention), *caveat), route)
        length, left = Length(route.cost_m), Length(max(0.0, move_left_m(state, unit) - route.cost_m))
        lines = [
            Phrase("%(length)s", {"length": length})
            if state.explores(unit)
            else _("%(length)s, leaving %(left)s", length=length, left=left)
        ]
        if route.end.level == ROOF:
            lines.append(_("on the roof"))
        elif route.end.level != unit.level and (unit.level, route.end.level) != (ROOF, GROUND):
            lines.append(_("to: %(level)s", level=level_name(route.end.level)))
        if unit.size > 1 and any(step.is_capped or step.kind in ("climb", "drop") for step in route.steps):
            lines.append(_("squeezing, at double cost"))
        if enemies := foreseen_contact(context.known, unit, route):
            lines.append(_("in contact with %(units)s", units=Listing(tuple(each.mention for each in enemies))))
        return Preview(tuple(lines), route)

    def run(self, context: CommandContext) -> None:
        before, route = context.state, self._plan(context)
        unit = before.units[self.unit]
        if before.turn.phase == "deployment":
            put_at(context, unit, route.end)
            return
        if before.explores(unit):
            via = [known_destination(KnownState(before, unit.side), *stop) for stop in self.via]
            walked = walk_with_party(context, unit, route, via)
        else:
            walked = walk_route(context, unit, route)
            before.ruleset.moved(context, context.state.units[unit.id], walked)
        _store_last_move(context, before, unit, cut_short=walked != route)
        if before.turn.phase == "exploring":
            let_guards_walk(before, context, unit, walked.cost_m)

    def _plan(self, context: CommandContext) -> Route:
        state, unit = context.state, movable_unit(context, self.unit)
        known = context.known if state.turn.phase == "deployment" else KnownState(state, unit.side)
        goal = known_destination(known, self.col, self.row, self.level, unit.level)
        if state.turn.phase == "deployment":
            _require_deployable(context, unit, goal)
            return Route(goal)
        via = [known_destination(known, *stop) for stop in self.via]
        if state.explores(unit):
            return plan_walk(state, unit, [*via, goal])
        return plan_route(state, unit, [*via, goal], move_left_m(state, unit))


def movable_unit(context: CommandContext, unit_id: str) -> Unit:
    """A unit that the sender may move, or deploy, now."""
    state, unit = context.state, context.unit(unit_id)
    if state.turn.phase != "deployment":
        context.moving_unit(unit_id)
    elif (
        unit.side == context.actor.side
        or context.actor.is_gm
        or not state.ruleset.deploys(state, context.actor.side, unit)
    ):
        context.own_unit(unit_id)
        if not (context.actor.is_gm or state.ruleset.deploys(state, context.actor.side, unit)):
            raise Refusal("not-deploying", _("You cannot place %(unit)s now.", unit=unit.mention))
        needs_zone = not context.actor.is_gm and state.ruleset.deploys(state, context.actor.side, unit) == "zone"
        if needs_zone and zone_of(state, unit.side) is None:
            raise Refusal("no-zone", _("The GM has not given your side a deployment zone."))
    context.require_fresh(unit)
    if unit.fate:
        raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
    if unit.carrier:
        raise Refusal("carried", _("%(unit)s moves with the unit it has joined.", unit=unit.mention))
    return unit


def _require_deployable(context: CommandContext, unit: Unit, goal: Position) -> None:
    state = context.state
    require_room(context.known, goal, unit)
    if context.actor.is_gm:
        return
    if state.ruleset.deploys(state, context.actor.side, unit) != "anywhere" and not is_in_zone(state, unit.at(goal)):
        raise Refusal("outside-zone", _("That is outside your side's deployment zone."))
    conditions = replace(move_conditions(state, unit), enemies=frozenset())
    field = context.known.walkable if context.known.explored else state.field
    if bodies(field, unit.size).paths.is_shut_off(goal, unit.position, conditions):
        raise why_no_way(field, unit, unit.position, goal, conditions)


def _store_last_move(context: CommandContext, before: State, unit: Unit, *, cut_short: bool) -> None:
    """Stores a move so that it can be taken back."""
    changed = [change.record for change in context.state.changes_since(before)]
    changes_order = context.state.turn_order != before.turn_order

    def snapshot(state: State) -> MoveSnapshot:
        units = tuple(state.units[each.id] for each in changed if isinstance(each, Unit))
        openings = tuple(state.all(Opening)[each.id] for each in changed if isinstance(each, Opening))
        return MoveSnapshot(units, openings, state.turn, state.turn_order if changes_order else TurnOrder())

    move = LastMove(
        id=unit.id, side=unit.side, seat=context.actor.seat, before=snapshot(before), after=snapshot(context.state)
    )
    context.put(replace(move, spoiled_by="discovery") if cut_short else move)


@dataclass(frozen=True, kw_only=True)
class Place(ToCell):
    """The GM sets a unit down anywhere it can stand, whatever the turn, the walls or the limit."""

    verb = "place"

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        require_room(context.known, self.goal(context.state), unit)

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        line = _("Place %(unit)s here, as a ruling", unit=context.unit(self.unit).mention)
        return Preview((line, *ruling_warnings(context.state, self.unit)), Route(self.goal(context.state)))

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        put_at(context, replace(unit, fate="", carrier=""), self.goal(context.state))
        if context.state.turn.phase != "deployment":
            context.tell(PLACED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class TakeBack(Command):
    """A player undoes a unit's last move, if nothing has been learned or rolled since."""

    verb = "take-back"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        state, unit = context.state, context.own_unit(self.unit)
        move = state.all(LastMove).get(unit.id)
        if move is None:
            raise Refusal("no-move", _("%(unit)s has no move to take back.", unit=unit.mention))
        if not context.actor.is_gm and move.seat != context.actor.seat:
            raise NotYours("not-yours", _("Someone else made that move."))
        if move.spoiled_by == "dice":
            raise Refusal("dice-rolled", _("Dice have been rolled since that move."))
        if move.spoiled_by == "discovery":
            raise Refusal("learned", _("Your side has seen something new since setting off."))
        changed = [each for each in move.after.units if not _seems_unchanged(state, each)]
        if changed or not all(map(state.holds, (*move.after.openings, move.after.turn))):
            named = next((each for each in changed if each.side == unit.side), unit)
            raise Refusal("changed", _("%(unit)s has done something else since that move.", unit=named.mention))
        # A follower may stand where its leader set off from, and goes back too.
        went_too = (each for each in move.before.units if each.id != unit.id and not each.carrier)
        require_room(
            KnownState(state.having(*went_too), context.actor.viewpoint), self._origin(move), unit, may_squeeze=True
        )

    def run(self, context: CommandContext) -> None:
        state = context.state
        move = state.all(LastMove)[self.unit]
        order_changed = move.before.agenda != move.after.agenda
        returning = {unit.id: unit for unit in move.before.units if not unit.carrier}
        staying = [unit for unit in state.occupants.values() if unit.id not in returning]
        taken = any(unit.position in places_taken(state, unit, staying) for unit in returning.values())
        if taken or (order_changed and not state.holds(move.after.agenda)):
            raise Refusal("changed", _("Too much has changed since that move."))
        sheets_after = {each.id: each.sheet for each in move.after.units}
        for was in move.before.units:
            context.put(replace(was, sheet=state.units[was.id].sheet) if was.sheet == sheets_after.get(was.id) else was)
        context.put(*move.before.openings, move.before.turn)
        if order_changed:
            context.put(move.before.agenda)
        context.drop(move)
        context.tell(TOOK_BACK, unit=state.units[self.unit])

    def _origin(self, move: LastMove) -> Position:
        return next(unit.position for unit in move.before.units if unit.id == self.unit)


def _seems_unchanged(state: State, unit: Unit) -> bool:
    """Whether it is as it was, but for the GM's secrets. A refusal would give those away."""
    now, in_the_open = state.units.get(unit.id), state.ruleset.without_secrets
    return now is not None and (now == unit or in_the_open(now) == in_the_open(unit))


COMMANDS = (Move, Place, TakeBack)
