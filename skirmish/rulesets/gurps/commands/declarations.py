"""A fighter's part in a contest: declaring an action, and carrying it out when his place comes."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    FURTHEST_M,
    GM,
    STOPPED,
    Choice,
    Command,
    CommandContext,
    InSight,
    KnownState,
    Level,
    Phrase,
    Position,
    Preview,
    Redactor,
    Refusal,
    Route,
    State,
    Unit,
    UnitId,
    Waypoints,
    Whole,
    Wording,
    _,
    known_destination,
    reveal,
    updated_knowledge,
    walk_route,
)
from skirmish.rulesets.gurps.combat import attacks
from skirmish.rulesets.gurps.combat.defences import require_means
from skirmish.rulesets.gurps.combat.handling import do_in_words, ready_weapon, take_aim
from skirmish.rulesets.gurps.combat.strike import Strike, odds
from skirmish.rulesets.gurps.commands.attacks import require_unengaged
from skirmish.rulesets.gurps.commands.fields import TargetId, WeaponLabel, Words
from skirmish.rulesets.gurps.contests.contest import describe
from skirmish.rulesets.gurps.contests.declarations import Arrival, pick_weapon, route_to_declare, route_to_walk
from skirmish.rulesets.gurps.contests.scores import contest_score
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import Declaration, order_of, update_entry
from skirmish.rulesets.gurps.rolls import watchers
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import entry_in_play, face_along, require_able, require_undone

READY = Wording("gurps-has-declared", _("%(unit)s has declared"))
CARRIED_OUT = Wording("gurps-carried-out", _("%(unit)s acts as declared: %(declaration)s"))
FELL_SHORT = Wording("gurps-fell-short", _("%(unit)s cannot finish what was declared"))
BLOCKED = _("The path is blocked, and ends sooner than was declared.")


@dataclass(frozen=True, kw_only=True)
class Declare(Command):
    """A fighter's sealed declaration in a contest.

    It changes no unit, and so never goes stale on another fighter's declaration.
    """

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

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        declaration, route = self._plan(context)
        score = contest_score(context.state, context.unit(self.unit), declaration)
        lines = [*filter(None, [self.warning(context)]), *score.lines, _("Score %(score)s", score=score.total)]
        return Preview(tuple(lines), route if route.steps else None)

    def run(self, context: CommandContext) -> None:
        context.notice = self.warning(context)
        update_entry(context, self.unit, declaration=self._plan(context)[0])
        context.tell(READY, unit=context.unit(self.unit))

    def warning(self, context: CommandContext) -> Phrase | None:
        """One that cannot reach is still allowed, since the target may come nearer first."""
        declaration, route = self._plan(context)
        hindrance = Arrival.foreseen(context, context.unit(self.unit), route).hindrance(declaration)
        return _falls_short(hindrance) if hindrance else None

    def _plan(self, context: CommandContext) -> tuple[Declaration, Route]:
        state, unit = context.state, context.own_unit(self.unit)
        contest = order_of(state).contest_at("declaring")
        if contest is None or state.turn.phase != "play":
            raise Refusal("not-declaring", _("Declarations are closed."))
        if unit.id not in contest.entries:
            raise Refusal("not-entered", _("%(unit)s is not in this contest.", unit=unit.mention))
        if self.action != "do-nothing":
            require_able(unit)
        require_means(unit, ACTIONS[self.action].manoeuvre, "action")
        pick_weapon(unit, self.action, self.weapon)
        stops = self._stops(state, unit)
        route = route_to_declare(state, unit, self.action, stops)
        arrival = Arrival.foreseen(context, unit, route)
        declaration = Declaration(
            action=self.action,
            weapon=self.weapon,
            target=self._target(context, arrival),
            words=self.words if ACTIONS[self.action].deed == "words" else "",
            stops=stops,
            hexes=len(route.steps),
            seat=context.actor.seat,
        )
        weapon = arrival.weapon_for(declaration)
        return replace(declaration, weapon=weapon.label if weapon else ""), route

    def _stops(self, state: State, unit: Unit) -> tuple[Position, ...]:
        if self.col is None or self.row is None:
            return ()
        known = KnownState(state, unit.side)
        goal = known_destination(known, self.col, self.row, self.level, unit.level)
        stops = (*(known_destination(known, *stop) for stop in self.via), goal)
        return () if stops == (unit.position,) else stops

    def _target(self, context: CommandContext, arrival: Arrival) -> str:
        """A form sends its target whatever the action, so one that means nothing for this action is left out."""
        deed, prop = ACTIONS[self.action].deed, context.known.prop(self.target)
        if prop and deed in ("attack", "aim"):
            raise Refusal("no-target", _("Choose a fighter as the target."), "target")
        if prop and deed == "words":
            arrival.require_at_hand(prop)
            return prop.id
        if deed in ("attack", "aim") or (self.action == "move" and self.target and not prop):
            return attacks.target_of(context, arrival.unit, self.target).id
        return ""


@dataclass(frozen=True, kw_only=True)
class CarryOut(Command):
    """Carries out a declaration.

    Walks what he can of the declared path, and does the deed if he can. To do nothing instead, he ends his turn.
    """

    verb = "carry-out"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        declared, route = self._plan(context)
        arrival = Arrival.foreseen(context, context.unit(self.unit), route)
        lines = [_("%(declaration)s", declaration=Redactor(context.known).redact(describe(context.state, declared)))]
        if _is_cut_short(declared, route):
            lines.append(BLOCKED)
        if hindrance := arrival.hindrance(declared):
            lines.append(_falls_short(hindrance))
        elif strike := _strike(context, arrival.unit, declared):
            lines += odds(context, arrival.unit, context.unit(strike.target), strike.weapon, strike.score)
        return Preview(tuple(lines), route)

    def run(self, context: CommandContext) -> None:
        (declared, route), unit = self._plan(context), _come_out(context, context.unit(self.unit))
        context.tell(
            CARRIED_OUT, to=watchers(context.state, unit), unit=unit, declaration=describe(context.state, declared)
        )
        if _is_cut_short(declared, route):
            context.tell(STOPPED, to=(GM, unit.side), unit=unit, reason=_("the declared path is blocked"))
        face_along(context, unit, walk_route(context, unit, route))
        update_entry(context, unit.id, moved=True)
        unit = context.state.units[unit.id]
        if hindrance := Arrival(context, unit, InSight(context.state)).hindrance(declared):
            context.notice = hindrance.reason
            do_in_words(context, unit, ACTIONS[declared.action].manoeuvre, "")
            context.tell(FELL_SHORT, unit=unit)
        else:
            _do_the_deed(context, unit, declared)

    def _plan(self, context: CommandContext) -> tuple[Declaration, Route]:
        """It is refused only when nothing at all would come of it. The path is empty once he has walked it."""
        state, unit = context.state, context.acting_unit(self.unit)
        entry = entry_in_play(state, unit) if unit.id in state.turn.acting else None
        require_able(unit)
        require_undone(unit)
        if entry is None or fighter_of(unit).manoeuvre != ACTIONS[entry.declared.action].manoeuvre:
            raise Refusal("not-declared", _("%(unit)s has no declared action to carry out.", unit=unit.mention))
        declared = replace(entry.declared, stops=()) if entry.moved else entry.declared
        route = route_to_walk(state, unit, declared)
        hindrance = Arrival.foreseen(context, unit, route).hindrance(declared)
        if hindrance and not route.steps:
            raise hindrance
        if not hindrance and ACTIONS[declared.action].deed == "attack":
            require_unengaged(state, context.unit(declared.target))
        return declared, route


def _falls_short(hindrance: Refusal) -> Phrase:
    return _("As things stand, this falls short. %(reason)s", reason=hindrance.reason)


def _is_cut_short(declared: Declaration, route: Route) -> bool:
    return bool(declared.stops) and route.end != declared.stops[-1]


def _come_out(context: CommandContext, unit: Unit) -> Unit:
    """Reveals a hidden fighter.

    An ambusher is in sight from his first step, so that those who watch hear what he does.
    """
    if not unit.hidden:
        return unit
    before, unit = context.state, reveal(context, unit)
    context.put(*updated_knowledge(before, context.state, context.glimpses))
    return unit


def _strike(context: CommandContext, unit: Unit, declared: Declaration) -> Strike | None:
    action, weapon = ACTIONS[declared.action], fighter_of(unit).character.weapon(declared.weapon)
    if weapon is None or action.deed != "attack":
        return None
    target = context.unit(declared.target)
    score = attacks.attack_score(context.state, unit, target, weapon, action.manoeuvre)
    return Strike(unit=unit.id, target=target.id, weapon=weapon, manoeuvre=action.manoeuvre, score=score)


def _do_the_deed(context: CommandContext, unit: Unit, declared: Declaration) -> None:
    action, weapon = ACTIONS[declared.action], fighter_of(unit).character.weapon(declared.weapon)
    if strike := _strike(context, unit, declared):
        context.start(strike)
    elif weapon and action.deed == "aim":
        take_aim(context, unit, context.unit(declared.target), weapon)
    elif weapon:
        ready_weapon(context, unit, weapon)
    else:
        do_in_words(context, unit, action.manoeuvre, "")


COMMANDS = (Declare, CarryOut)
