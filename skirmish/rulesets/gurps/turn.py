"""One fighter's turn: what he is still free to do in it, and how far he may move."""

from dataclasses import replace

from skirmish.api import TOLERANCE_M, YARD_M, CommandContext, Length, Refusal, Route, State, Unit, _
from skirmish.rulesets.gurps.combat.defences import require_means
from skirmish.rulesets.gurps.facing import facing_towards, hexes_between
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS, INTERRUPTIONS, MANOEUVRES, Pace, hexes_at
from skirmish.rulesets.gurps.order import UNDER_WAY, Contestant, order_of
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter


def entry_in_play(state: State, unit: Unit) -> Contestant | None:
    """His part in the contest, while he is on the manoeuvre that he declared for."""
    order = order_of(state)
    contest = order.contest_at("acting")
    if contest is None or unit.id == order.interrupter or fighter_of(unit).earlier:
        return None
    return contest.entries.get(unit.id)


def allowance_at(state: State, unit: Unit, pace: Pace) -> float:
    fighter = fighter_of(unit)
    hexes = 0 if fighter.stunned or fighter.senseless else hexes_at(pace, fighter.move)
    return (min(hexes, house_rules(state).crawl) if fighter.lying else hexes) * YARD_M


def allowance_m(state: State, unit: Unit) -> float:
    """How far a fighter may move this turn.

    Until he chooses a manoeuvre he may use his whole Move, and what he has used narrows the choice.
    """
    order, manoeuvre = order_of(state), fighter_of(unit).manoeuvre
    pace: Pace = "full"
    if unit.id == order.interrupter:
        pace = MANOEUVRES[manoeuvre].pace if manoeuvre else "step"
    elif (entry := entry_in_play(state, unit)) and house_rules(state).binding and _is_on(entry, manoeuvre):
        pace = ACTIONS[entry.declared.action].pace
    elif manoeuvre and (unit.id in order.opened or unit.hidden):
        pace = MANOEUVRES[manoeuvre].pace
    return allowance_at(state, unit, pace)


def _is_on(entry: Contestant, manoeuvre: str) -> bool:
    return ACTIONS[entry.declared.action].manoeuvre == manoeuvre


def fits(state: State, unit: Unit, manoeuvre: str) -> bool:
    """Whether a manoeuvre allows the movement he has already made."""
    return unit.spent_m <= allowance_at(state, unit, MANOEUVRES[manoeuvre].pace) + TOLERANCE_M


def require_able(unit: Unit) -> None:
    fighter = fighter_of(unit)
    if fighter.senseless:
        raise Refusal("senseless", _("%(unit)s is unconscious.", unit=unit.mention))
    if fighter.stunned:
        raise Refusal("stunned", _("%(unit)s is stunned, and can only Do Nothing.", unit=unit.mention))


def require_unbound(state: State, unit: Unit) -> None:
    require_able(unit)
    if _awaits_his_place(state, unit):
        raise Refusal("declared", _("%(unit)s acts in the contest's order this second.", unit=unit.mention))
    if entry_in_play(state, unit) and house_rules(state).binding:
        raise Refusal("declared", _("This second %(unit)s does what was declared, or nothing.", unit=unit.mention))


def _awaits_his_place(state: State, unit: Unit) -> bool:
    """Whether a fighter must wait for his place in a contest.

    The GM may otherwise play a hidden fighter at any time.
    """
    if unit.id in state.turn.acting:
        return False
    contest = order_of(state).contest_at(*UNDER_WAY)
    return bool(contest and unit.id in contest.entries and not contest.entries[unit.id].is_idle)


def require_undone(unit: Unit) -> None:
    if fighter_of(unit).done:
        raise Refusal("done", _("%(unit)s has already used this manoeuvre.", unit=unit.mention))


def free_fighter(context: CommandContext, unit_id: str, manoeuvre: str = "") -> Unit:
    """An acting unit that may still choose what to do, and may choose this manoeuvre if one is named."""
    state, unit = context.state, context.acting_unit(unit_id)
    require_unbound(state, unit)
    require_undone(unit)
    if not manoeuvre:
        return unit
    if unit.id == order_of(state).interrupter and manoeuvre not in INTERRUPTIONS:
        raise Refusal("interrupting", _("A Wait ends in an Attack, an All-Out Attack or a Ready."), "manoeuvre")
    require_means(unit, manoeuvre, "manoeuvre")
    if not fits(state, unit, manoeuvre):
        reason = _(
            "%(unit)s has moved %(length)s, which is too far for %(manoeuvre)s.",
            unit=unit.mention,
            length=Length(unit.spent_m),
            manoeuvre=MANOEUVRES[manoeuvre].label,
        )
        raise Refusal("moved-too-far", reason, "manoeuvre")
    return unit


def face_along(context: CommandContext, unit: Unit, route: Route) -> None:
    """Turns a fighter the way he last stepped. A climb straight up or down a ladder turns nobody."""
    if route.steps and hexes_between(*route.positions[-2:]):
        update_fighter(context, unit, facing=facing_towards(context.state, *route.positions[-2:]))


def close_manoeuvre(context: CommandContext, unit: Unit) -> Unit:
    """Settles what the manoeuvre was, if he never said. An aim lasts only through more aiming or a Wait."""
    fighter = fighter_of(unit)
    manoeuvre = fighter.manoeuvre or ("move" if unit.spent_m else "do-nothing")
    if entry_in_play(context.state, unit) and not (fighter.done or unit.spent_m or MANOEUVRES[manoeuvre].guards):
        manoeuvre = "do-nothing"
    keeps_aim = fighter.done and manoeuvre in ("aim", "wait")
    return update_fighter(context, unit, manoeuvre=manoeuvre, done=True, aim=fighter.aim if keeps_aim else None)


def restore_movement(context: CommandContext, unit: Unit) -> None:
    context.put(replace(context.state.units[unit.id], spent_m=0.0))
