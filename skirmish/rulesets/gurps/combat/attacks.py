"""Whether an attack can be made, and the score it rolls against."""

from collections.abc import Callable, Iterator
from itertools import count

from skirmish.api import YARD_M, CommandContext, InSight, Length, Modifier, Refusal, State, Unit, _, ngettext
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.dice import Score
from skirmish.rulesets.gurps.facing import yards_apart
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import MANOEUVRES
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of

RANGE_STEPS = (3, 5, 7, 10, 15, 20)
WILD_SWING_CAP = 9


def range_penalty(yards: int) -> int:
    if yards <= 2:
        return 0
    bands = (step * 10**power for power in count() for step in RANGE_STEPS)
    return -next(penalty for penalty, band in enumerate(bands, 1) if yards <= band)


def aim_bonus(weapon: Weapon, seconds: int) -> int:
    return weapon.acc + min(seconds - 1, 2) if seconds else 0


def target_of(context: CommandContext, unit: Unit, target_id: str) -> Unit:
    if not target_id:
        raise Refusal("no-target", _("Choose a target."), "target")
    target = context.unit(target_id)
    if target.id == unit.id:
        raise Refusal("own-target", _("Choose someone else as the target."), "target")
    if target.fate:
        raise Refusal("gone", _("%(unit)s has left the battle.", unit=target.mention), "target")
    if target.hidden and target.side != unit.side:
        raise Refusal("hidden", _("%(unit)s is hidden.", unit=target.mention), "target")
    return target


def pick_weapon(unit: Unit, label: str, require: Callable[[Weapon], None]) -> Weapon:
    """Picks a weapon.

    The weapon named or, with none named, the first that will do. Otherwise the first one's refusal.
    """
    refusals = []
    for weapon in fighter_of(unit).character.weapons:
        if label in ("", weapon.label):
            try:
                require(weapon)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                return weapon
    if refusals:
        raise refusals[0]
    raise Refusal("no-weapon", _("%(unit)s has no such weapon.", unit=unit.mention), "weapon")


def require_ready(weapon: Weapon) -> None:
    if weapon.carry != "ready":
        raise Refusal("not-ready", _("%(weapon)s is not in hand: draw it first.", weapon=weapon.name), "weapon")
    require_loaded(weapon)


def require_loaded(weapon: Weapon) -> None:
    if weapon.shots_left == 0:
        raise Refusal("empty", _("%(weapon)s is empty: Ready it to reload.", weapon=weapon.name), "weapon")


def require_aimable(weapon: Weapon) -> None:
    if not weapon.is_ranged:
        raise Refusal("not-ranged", _("Only a ranged weapon can be aimed."), "weapon")
    require_ready(weapon)


def require_unready(weapon: Weapon) -> None:
    if weapon.carry == "ready" and not weapon.fired:
        raise Refusal("ready", _("%(weapon)s is ready already.", weapon=weapon.name), "weapon")


def require_fast_drawable(unit: Unit, weapon: Weapon) -> None:
    if weapon.carry != "holstered":
        raise Refusal("not-holstered", _("%(weapon)s is not holstered.", weapon=weapon.name), "weapon")
    if fighter_of(unit).character.fast_draw_with(weapon) is None:
        reason = _("%(unit)s has no Fast-Draw skill for %(weapon)s.", unit=unit.mention, weapon=weapon.name)
        raise Refusal("no-fast-draw", reason, "weapon")


def require_sight(state: State, unit: Unit, target: Unit, sight: InSight | None = None) -> None:
    sight = sight or InSight(state)
    if not sight.sees(unit, target):
        reason = _("%(unit)s has no line of sight to %(target)s.", unit=unit.mention, target=target.mention)
        if sight.has_line(unit, target):
            reason = _("It is too dark for %(unit)s to see %(target)s.", unit=unit.mention, target=target.mention)
        raise Refusal("no-sight", reason)


def require_reach(state: State, unit: Unit, target: Unit, weapon: Weapon, sight: InSight | None = None) -> None:
    """Refuses an attack on a target out of reach.

    A `sight` that knows the doors only as they were last seen serves to foresee an attack from elsewhere.
    """
    sight = sight or InSight(state)
    touching = sight.touches(unit, target)
    yards = 1 if touching else max(1, yards_apart(state, unit, target))
    if not weapon.least_reach <= yards <= weapon.reach:
        reason = _(
            "%(target)s is %(length)s away, which is out of the reach of %(weapon)s.",
            target=target.mention,
            length=Length(yards * YARD_M),
            weapon=weapon.label,
        )
        raise Refusal("out-of-reach", reason, "weapon")
    if touching:
        return
    if weapon.kind == "melee" and yards == 1:
        raise Refusal("no-contact", _("Something stands between them."))
    require_sight(state, unit, target, sight)


def attack_score(state: State, unit: Unit, target: Unit, weapon: Weapon, manoeuvre: str) -> Score:
    fighter, label = fighter_of(unit), MANOEUVRES[manoeuvre].label
    modifiers, cap = list(_shooting(state, unit, target, weapon, manoeuvre) if weapon.is_ranged else ()), None
    if fighter.lying and not weapon.is_ranged:
        modifiers.append(Modifier(_("lying"), -4))
    if manoeuvre == "all-out-attack":
        modifiers.append(Modifier(label, 1 if weapon.is_ranged else 4))
    elif manoeuvre == "move-and-attack":
        modifiers.append(Modifier(label, min(-2, weapon.bulk) if weapon.is_ranged else -4))
        cap = None if weapon.is_ranged else WILD_SWING_CAP
    return Score(weapon.label, weapon.skill, (*modifiers, *shock_of(fighter)), cap)


def shock_of(fighter: Fighter) -> tuple[Modifier, ...]:
    return (Modifier(_("shock"), -fighter.shock),) if fighter.shock else ()


def _shooting(state: State, unit: Unit, target: Unit, weapon: Weapon, manoeuvre: str) -> Iterator[Modifier]:
    yards = yards_apart(state, unit, target)
    if penalty := range_penalty(yards):
        yield Modifier(_("range %(length)s", length=Length(yards * YARD_M)), penalty)
    if state.cover(unit, target) and (cover := house_rules(state).cover_penalty):
        yield Modifier(_("cover"), cover)
    if state.sees_poorly(unit, target) and (dim := house_rules(state).dim_penalty):
        yield Modifier(_("poor light"), dim)
    if manoeuvre != "move-and-attack" and (seconds := fighter_of(unit).seconds_aimed(target, weapon)):
        label = ngettext("aimed for %(count)s second", "aimed for %(count)s seconds", seconds)
        yield Modifier(label, aim_bonus(weapon, seconds))
