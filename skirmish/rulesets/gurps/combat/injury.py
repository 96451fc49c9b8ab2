"""What an injury does: shock, stun, fainting and death.

The HP are lost before any die is asked for, so a question that is called off waives the roll and nothing else.
"""

from dataclasses import dataclass, replace

from skirmish.api import CommandContext, Effect, Modifier, Procedure, Unit, Wording, _, readers
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.dice import PASSES, Score
from skirmish.rulesets.gurps.order import Wound, order_of, update_entry
from skirmish.rulesets.gurps.rolls import success_roll
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter

UNHARMED = Wording("gurps-unharmed", _("%(unit)s is unharmed"), effect=Effect(caption=_("unharmed"), tone="safe"))
WOUNDED = Wording("gurps-wounded", _("%(unit)s is wounded"), effect=Effect(caption=_("wounded"), tone="passing"))
LOST_HP = Wording(
    "gurps-lost-hp",
    _("%(unit)s loses %(injury)s HP, %(working)s, and has %(left)s left"),
    closed=_("%(unit)s loses %(injury)s HP, and has %(left)s left"),
    effect=Effect(caption=_("−%(injury)s")),
)
DIED = Wording("gurps-died", _("%(unit)s dies"), effect=Effect(caption=_("dies")))
SURVIVED = Wording("gurps-survived", _("%(unit)s clings to life"))
STUNNED = Wording("gurps-stunned", _("%(unit)s falls, stunned"), effect=Effect(caption=_("stunned")))
STOOD = Wording("gurps-stood", _("%(unit)s shrugs off the blow"))
FAINTED = Wording("gurps-fainted", _("%(unit)s passes out"), effect=Effect(caption=_("passes out")))
AWAKE = Wording("gurps-awake", _("%(unit)s stays conscious"))
RECOVERED = Wording(
    "gurps-recovered",
    _("%(unit)s does nothing, and recovers from the stun"),
    effect=Effect(caption=_("recovers"), tone="safe"),
)
STILL_STUNNED = Wording("gurps-still-stunned", _("%(unit)s is still stunned"))

MAX_SHOCK = 4
KNOCKED_OUT_BY = 5
DEAD_AT = -5


def shock_from(injury: int, character: Character) -> int:
    """A point for each HP lost or, from 20 HP up, for each tenth of his HP."""
    return 0 if character.high_pain_threshold else injury // max(1, character.full_hp // 10)


def suffer(context: CommandContext, wound: Wound) -> None:
    unit = context.state.units[wound.unit]
    if not wound.injury:
        context.tell(UNHARMED, unit=unit)
        return
    fighter = fighter_of(unit)
    shock = min(MAX_SHOCK, fighter.shock_due + shock_from(wound.injury, fighter.character))
    unit = update_fighter(context, unit, injury=fighter.injury + wound.injury, shock_due=shock)
    left = fighter.hp_left - wound.injury
    context.tell(WOUNDED, unit=unit)
    audience = readers(context.state, unit)
    context.tell(LOST_HP, to=audience, unit=unit, injury=wound.injury, working=wound.working, left=left)

    contest = order_of(context.state).contest_at("acting")
    if contest and unit.id in contest.entries:
        update_entry(context, unit.id, injured=True)
    if left <= DEAD_AT * fighter.character.full_hp:
        _die(context, unit)
        context.tell(DIED, unit=unit)
    else:
        context.start(Endure(unit=unit.id, injury=wound.injury))


@dataclass(frozen=True, kw_only=True)
class Endure(Procedure):
    """The HT rolls for an injury that has just been taken."""

    kind = "gurps-endure"

    unit: str
    injury: int

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        fighter = fighter_of(unit)
        character, left = fighter.character, fighter.hp_left
        for multiple in range(-1, DEAD_AT, -1):
            crossed = left <= multiple * character.full_hp < left + self.injury
            if crossed and not _holds(context, unit, Score(_("HT to survive"), character.ht), SURVIVED, DIED):
                _die(context, unit)
                return
        if self.injury * 2 > character.full_hp and not fighter.senseless:
            _roll_against_stun(context, unit)


def _roll_against_stun(context: CommandContext, unit: Unit) -> None:
    character = fighter_of(unit).character
    grit = (Modifier(_("High Pain Threshold"), 3),) if character.high_pain_threshold else ()
    verdict, roll = success_roll(context, unit, "health", Score(_("HT against stun"), character.ht, grit))
    if verdict in PASSES:
        context.tell(STOOD, rolls=[roll], unit=unit)
        return
    assert roll.target is not None
    is_out = verdict == "fumble" or roll.throw.total - roll.target >= KNOCKED_OUT_BY
    update_fighter(context, unit, stunned=not is_out, senseless=is_out, lying=True, aim=None, trigger="")
    context.tell(FAINTED if is_out else STUNNED, rolls=[roll], unit=unit)


def roll_to_stay_conscious(context: CommandContext, unit: Unit) -> bool:
    fighter = fighter_of(unit)
    below = -fighter.hp_left // fighter.character.full_hp
    penalty = (Modifier(_("HP below zero"), -below),) if below else ()
    awake = _holds(context, unit, Score(_("HT to stay conscious"), fighter.character.ht, penalty), AWAKE, FAINTED)
    if not awake:
        update_fighter(context, unit, senseless=True, lying=True, aim=None)
    return awake


def roll_to_recover(context: CommandContext, unit: Unit) -> None:
    if _holds(context, unit, Score(_("HT to recover"), fighter_of(unit).character.ht), RECOVERED, STILL_STUNNED):
        update_fighter(context, unit, stunned=False)


def _holds(context: CommandContext, unit: Unit, score: Score, held: Wording, failed: Wording) -> bool:
    verdict, roll = success_roll(context, unit, "health", score)
    context.tell(held if verdict in PASSES else failed, rolls=[roll], unit=unit)
    return verdict in PASSES


def _die(context: CommandContext, unit: Unit) -> None:
    context.put(replace(update_fighter(context, unit, senseless=True, lying=True, aim=None), fate="fallen"))
