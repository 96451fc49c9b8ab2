"""A fighter's part in a contest: declaring an action, and carrying it out when his place comes."""

from dataclasses import dataclass
from typing import Annotated

from skirmish.geometry.grid import Position
from skirmish.geometry.paths import Route
from skirmish.rules.command import Command, Level, Preview, UnitId
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps import attacks
from skirmish.rules.gurps.agenda import Declaration, note_entry, order_of
from skirmish.rules.gurps.bearings import hexes_between
from skirmish.rules.gurps.commands.fields import TargetId, WeaponLabel, Words
from skirmish.rules.gurps.commands.fighting import require_unengaged
from skirmish.rules.gurps.contest import describe
from skirmish.rules.gurps.deeds import do_in_words, ready_weapon, take_aim
from skirmish.rules.gurps.fighter import fighter_of
from skirmish.rules.gurps.manoeuvres import ACTIONS
from skirmish.rules.gurps.rolling import watchers
from skirmish.rules.gurps.scores import contest_score
from skirmish.rules.gurps.strike import Strike, odds
from skirmish.rules.gurps.turn import allowance_at, entry_in_play, face_along, require_able, require_undone
from skirmish.rules.gurps.weapons import Weapon
from skirmish.rules.inputs import FURTHEST_M, Choice, Waypoints, Whole
from skirmish.rules.knowledge import Lookout, Outlook
from skirmish.rules.marching import march
from skirmish.rules.movement import destination, plan_route
from skirmish.rules.plan import Prop
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.witness import Witness
from skirmish.rules.words import Length, _

READY = Wording("gurps-has-declared", _("%(unit)s has declared"))
CARRIED_OUT = Wording("gurps-carried-out", _("%(unit)s acts as declared: %(declaration)s"))
FELL_SHORT = Wording("gurps-fell-short", _("%(unit)s cannot finish what was declared"))


def _route(state: State, unit: Unit, action: str, stops: tuple[Position, ...]) -> Route:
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


def _weapon(unit: Unit, action: str, label: str) -> Weapon | None:
    def require_drawable(weapon: Weapon) -> None:
        attacks.require_fast_drawable(unit, weapon)
        attacks.require_loaded(weapon)

    needs = {"attack": attacks.require_ready, "aim": attacks.require_aimable, "draw": attacks.require_unready}
    require = require_drawable if action == "fast-draw" else needs.get(ACTIONS[action].deed)
    return attacks.pick_weapon(unit, label, require) if require else None


def _require_at_hand(state: State, unit: Unit, prop: Prop) -> None:
    """He must stand on an object's hex, or on one that touches it."""
    cell = state.field.grid.cell_at(prop.points[0])
    shut = Outlook(state, unit.side).shut
    walled_off = state.field.steps.can_stand(cell) and cell not in state.field.touching(unit.position, shut)
    if cell != unit.position and (hexes_between(unit.position, cell) > 1 or walled_off):
        reason = _("The path must end at %(thing)s, or beside it.", thing=prop.name or prop.title)
        raise Refusal("out-of-reach", reason, "target")


@dataclass(frozen=True, kw_only=True)
class Declare(Command):
    """It changes no unit, and so never goes stale on another fighter's declaration."""

    verb = "declare"
    for_players = True

    unit: UnitId
    action: Annotated[str, Choice(_("Action"), {key: each.label for key, each in ACTIONS.items()})]
    weapon: WeaponLabel = ""
    target: TargetId = ""
    words: Words = ""
    col: Annotated[int | None, Whole(_("Column"), -FURTHEST_M, FURTHEST_M, optional=True)] = None
    row: Annotated[int | None, Whole(_("Row"), -FURTHEST_M, FURTHEST_M, optional=True)] = None
    level: Level = None
    via: Annotated[tuple[Position, ...], Waypoints(_("Waypoints"), optional=True)] = ()

    def check(self, table: Table) -> None:
        self._plan(table)

    def preview(self, table: Table) -> Preview:
        declaration, route = self._plan(table)
        score = contest_score(table.state, table.unit(self.unit), declaration)
        return Preview((*score.lines, _("Score %(score)s", score=score.total)), route if route.steps else None)

    def run(self, table: Table) -> None:
        note_entry(table, self.unit, declaration=self._plan(table)[0])
        table.tell(READY, unit=table.unit(self.unit))

    def _plan(self, table: Table) -> tuple[Declaration, Route]:
        state, unit = table.state, table.own_unit(self.unit)
        contest = order_of(state).contest_at("declaring")
        if contest is None or state.turn.phase != "play":
            raise Refusal("not-declaring", _("Declarations are closed."))
        if unit.id not in contest.entries:
            raise Refusal("not-entered", _("%(unit)s is not in this contest.", unit=unit.mention))
        if self.action != "do-nothing":
            require_able(unit)
        weapon, stops = _weapon(unit, self.action, self.weapon), self._stops(state, unit)
        route = _route(state, unit, self.action, stops)
        return Declaration(
            action=self.action,
            weapon=weapon.label if weapon else "",
            target=self._target(table, unit.at(route.end)),
            words=self.words if ACTIONS[self.action].deed == "words" else "",
            stops=stops,
            hexes=len(route.steps),
            seat=table.actor.seat,
        ), route

    def _stops(self, state: State, unit: Unit) -> tuple[Position, ...]:
        if self.col is None or self.row is None:
            return ()
        goal = destination(state, self.col, self.row, unit.level if self.level is None else self.level)
        stops = (*(destination(state, *stop) for stop in self.via), goal)
        return () if stops == (unit.position,) else stops

    def _target(self, table: Table, arrived: Unit) -> str:
        """A form sends its target whatever the action, so one that means nothing for this action is left out."""
        deed, prop = ACTIONS[self.action].deed, table.state.all(Prop).get(self.target)
        if prop and deed in ("attack", "aim"):
            raise Refusal("no-target", _("Choose a fighter as the target."), "target")
        if prop and deed == "words":
            _require_at_hand(table.state, arrived, prop)
            return prop.id
        if deed in ("attack", "aim") or (self.action == "move" and self.target and not prop):
            return attacks.target_of(table, arrived, self.target).id
        return ""


@dataclass(frozen=True, kw_only=True)
class CarryOut(Command):
    """Walks the declared path and does the declared deed. To do nothing instead, a fighter ends his turn."""

    verb = "carry-out"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        self._plan(table)

    def preview(self, table: Table) -> Preview:
        declaration, route, strike = self._plan(table)
        lines = (_("%(declaration)s", declaration=Witness(table.outlook).hears(describe(table.state, declaration))),)
        if strike is None:
            return Preview(lines, route)
        arrived, target = table.unit(self.unit).at(route.end), table.unit(strike.target)
        return Preview((*lines, *odds(table, arrived, target, strike.weapon, strike.score)), route)

    def run(self, table: Table) -> None:
        (declaration, route, _foreseen), unit = self._plan(table), table.unit(self.unit)
        told = describe(table.state, declaration)
        table.tell(CARRIED_OUT, to=watchers(table.state, unit), unit=unit, declaration=told)
        face_along(table, unit, march(table, unit, route))
        note_entry(table, unit.id, moved=True)
        unit = table.state.units[unit.id]
        try:
            strike = self._foresee(table, unit, declaration, Lookout(table.state))
        except Refusal as refusal:
            table.notice = refusal.reason
            do_in_words(table, unit, ACTIONS[declaration.action].manoeuvre, "")
            table.tell(FELL_SHORT, unit=unit)
        else:
            self._finish(table, unit, declaration, strike)

    def _plan(self, table: Table) -> tuple[Declaration, Route, Strike | None]:
        state, unit = table.state, table.acting_unit(self.unit)
        entry = entry_in_play(state, unit)
        require_able(unit)
        require_undone(unit)
        if entry is None or fighter_of(unit).manoeuvre != ACTIONS[entry.declared.action].manoeuvre:
            raise Refusal("not-declared", _("%(unit)s has no declared action to carry out.", unit=unit.mention))
        declared = entry.declared
        route = _route(state, unit, declared.action, () if entry.moved else declared.stops)
        opened = {door for step in route.steps for door in step.doors}
        as_known = Lookout(state, Outlook(state, unit.side).shut - opened)
        return declared, route, self._foresee(table, unit.at(route.end), declared, as_known)

    def _foresee(self, table: Table, unit: Unit, declared: Declaration, lookout: Lookout) -> Strike | None:
        """Refuses a deed that cannot be done from where the unit is, and returns the attack if it is one."""
        state, action = table.state, ACTIONS[declared.action]
        weapon = _weapon(unit, declared.action, declared.weapon)
        if prop := state.all(Prop).get(declared.target):
            _require_at_hand(state, unit, prop)
        if weapon is None or action.deed == "draw":
            return None
        target = attacks.target_of(table, unit, declared.target)
        if action.deed == "aim":
            attacks.require_sight(state, unit, target, lookout)
            return None
        require_unengaged(state, target)
        attacks.require_reach(state, unit, target, weapon, lookout)
        score = attacks.attack_score(state, unit, target, weapon, action.manoeuvre)
        return Strike(unit=unit.id, target=target.id, weapon=weapon, manoeuvre=action.manoeuvre, score=score)

    def _finish(self, table: Table, unit: Unit, declared: Declaration, strike: Strike | None) -> None:
        action, weapon = ACTIONS[declared.action], fighter_of(unit).character.weapon(declared.weapon)
        if strike:
            table.start(strike)
        elif weapon and action.deed == "aim":
            take_aim(table, unit, table.unit(declared.target), weapon)
        elif weapon:
            ready_weapon(table, unit, weapon)
        else:
            do_in_words(table, unit, action.manoeuvre, "")


COMMANDS = (Declare, CarryOut)
