"""What an injury does: shock, stun, fainting and death.

The HP are lost before any die is asked for, so a question that is called off waives the roll and nothing else.
"""

from dataclasses import dataclass, replace

from skirmish.rules.events import Modifier, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import Wound, note_entry, order_of
from skirmish.rules.gurps.character import Character
from skirmish.rules.gurps.dice import PASSES, Score
from skirmish.rules.gurps.fighter import change, fighter_of
from skirmish.rules.gurps.rolling import success_roll
from skirmish.rules.procedure import Procedure
from skirmish.rules.table import Table
from skirmish.rules.witness import readers
from skirmish.rules.words import _

UNHARMED = Wording("gurps-unharmed", _("%(unit)s is unharmed"))
WOUNDED = Wording("gurps-wounded", _("%(unit)s is wounded"))
LOST_HP = Wording(
    "gurps-lost-hp",
    _("%(unit)s loses %(injury)s HP, %(working)s, and has %(left)s left"),
    closed=_("%(unit)s loses %(injury)s HP, and has %(left)s left"),
)
DIED = Wording("gurps-died", _("%(unit)s dies"))
SURVIVED = Wording("gurps-survived", _("%(unit)s clings to life"))
STUNNED = Wording("gurps-stunned", _("%(unit)s falls, stunned"))
STOOD = Wording("gurps-stood", _("%(unit)s shrugs off the blow"))
FAINTED = Wording("gurps-fainted", _("%(unit)s passes out"))
AWAKE = Wording("gurps-awake", _("%(unit)s stays conscious"))
RECOVERED = Wording("gurps-recovered", _("%(unit)s does nothing, and recovers from the stun"))
STILL_STUNNED = Wording("gurps-still-stunned", _("%(unit)s is still stunned"))

MOST_SHOCK = 4
KNOCKED_OUT_BY = 5
DEAD_AT = -5


def shock_from(injury: int, character: Character) -> int:
    """A point for each HP lost or, from 20 HP up, for each tenth of his HP."""
    return 0 if character.high_pain_threshold else injury // max(1, character.full_hp // 10)


def suffer(table: Table, wound: Wound) -> None:
    unit = table.state.units[wound.unit]
    if not wound.injury:
        table.tell(UNHARMED, unit=unit)
        return
    fighter = fighter_of(unit)
    shock = min(MOST_SHOCK, fighter.shock_due + shock_from(wound.injury, fighter.character))
    unit = change(table, unit, injury=fighter.injury + wound.injury, shock_due=shock)
    left = fighter.hp_left - wound.injury
    table.tell(WOUNDED, unit=unit)
    audience = readers(table.state, unit)
    table.tell(LOST_HP, to=audience, unit=unit, injury=wound.injury, working=wound.working, left=left)

    contest = order_of(table.state).contest_at("acting")
    if contest and unit.id in contest.entries:
        note_entry(table, unit.id, injured=True)
    if left <= DEAD_AT * fighter.character.full_hp:
        _die(table, unit)
        table.tell(DIED, unit=unit)
    else:
        table.start(Endure(unit=unit.id, injury=wound.injury))


@dataclass(frozen=True, kw_only=True)
class Endure(Procedure):
    """The HT rolls for an injury that has just been taken."""

    kind = "gurps-endure"

    unit: str
    injury: int

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, table: Table) -> None:
        unit = table.state.units[self.unit]
        fighter = fighter_of(unit)
        character, left = fighter.character, fighter.hp_left
        for multiple in range(-1, DEAD_AT, -1):
            crossed = left <= multiple * character.full_hp < left + self.injury
            if crossed and not _holds(table, unit, Score(_("HT to survive"), character.ht), SURVIVED, DIED):
                _die(table, unit)
                return
        if self.injury * 2 > character.full_hp and not fighter.senseless:
            _roll_against_stun(table, unit)


def _roll_against_stun(table: Table, unit: Unit) -> None:
    character = fighter_of(unit).character
    grit = (Modifier(_("High Pain Threshold"), 3),) if character.high_pain_threshold else ()
    verdict, roll = success_roll(table, unit, "health", Score(_("HT against stun"), character.ht, grit))
    if verdict in PASSES:
        table.tell(STOOD, rolls=[roll], unit=unit)
        return
    assert roll.target is not None
    is_out = verdict == "fumble" or roll.throw.total - roll.target >= KNOCKED_OUT_BY
    change(table, unit, stunned=not is_out, senseless=is_out, lying=True, aim=None, trigger="")
    table.tell(FAINTED if is_out else STUNNED, rolls=[roll], unit=unit)


def roll_to_stay_conscious(table: Table, unit: Unit) -> bool:
    fighter = fighter_of(unit)
    below = -fighter.hp_left // fighter.character.full_hp
    penalty = (Modifier(_("HP below zero"), -below),) if below else ()
    awake = _holds(table, unit, Score(_("HT to stay conscious"), fighter.character.ht, penalty), AWAKE, FAINTED)
    if not awake:
        change(table, unit, senseless=True, lying=True, aim=None)
    return awake


def roll_to_recover(table: Table, unit: Unit) -> None:
    if _holds(table, unit, Score(_("HT to recover"), fighter_of(unit).character.ht), RECOVERED, STILL_STUNNED):
        change(table, unit, stunned=False)


def _holds(table: Table, unit: Unit, score: Score, held: Wording, failed: Wording) -> bool:
    verdict, roll = success_roll(table, unit, "health", score)
    table.tell(held if verdict in PASSES else failed, rolls=[roll], unit=unit)
    return verdict in PASSES


def _die(table: Table, unit: Unit) -> None:
    table.put(replace(change(table, unit, senseless=True, lying=True, aim=None), fate="fallen"))
