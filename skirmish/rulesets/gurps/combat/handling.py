"""Drawing, aiming and handling things: the same on an ordinary turn as when declared."""

from dataclasses import dataclass

from skirmish.api import CommandContext, Effect, Phrase, Procedure, State, Unit, Wording, _
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat.attacks import shock_of
from skirmish.rulesets.gurps.dice import PASSES, Score, chance_of, percent
from skirmish.rulesets.gurps.facing import facing_towards
from skirmish.rulesets.gurps.rolls import rulings_on, success_roll, watchers
from skirmish.rulesets.gurps.sheet import Aim, fighter_of, handle, update_fighter

READIED = Wording("gurps-readied", _("%(unit)s readies %(weapon)s"))
RELOADED = Wording("gurps-reloaded", _("%(unit)s reloads %(weapon)s"))
TOLD = Wording("gurps-told", _("%(unit)s acts: %(words)s"))
AIMED = Wording(
    "gurps-aimed", _("%(unit)s aims %(weapon)s at %(target)s"), effect=Effect("aim", by="unit", at="target")
)
DREW = Wording("gurps-fast-drew", _("%(unit)s fast-draws %(weapon)s"))
DREW_SLOWLY = Wording("gurps-drew-slowly", _("%(unit)s takes the whole second to draw %(weapon)s"))
DROPPED = Wording("gurps-dropped", _("%(unit)s fumbles the draw and drops %(weapon)s"))


def ready_weapon(context: CommandContext, unit: Unit, weapon: Weapon) -> None:
    """Readies a weapon. Draws it or picks it up or, if it is in hand already, reloads it."""
    if weapon.carry == "ready":
        handle(context, unit, weapon, fired=0)
    else:
        handle(context, unit, weapon, carry="ready")
    update_fighter(context, unit, manoeuvre="ready", done=True)
    context.tell(RELOADED if weapon.carry == "ready" else READIED, unit=unit, weapon=weapon.name)


def do_in_words(context: CommandContext, unit: Unit, manoeuvre: str, words: str) -> None:
    update_fighter(context, unit, manoeuvre=manoeuvre, done=True)
    if words:
        context.tell(TOLD, unit=unit, words=words)


def take_aim(context: CommandContext, unit: Unit, target: Unit, weapon: Weapon) -> None:
    aim = Aim(target.id, weapon.label, fighter_of(unit).seconds_aimed(target, weapon) + 1)
    facing = facing_towards(context.state, unit.position, target.position)
    update_fighter(context, unit, manoeuvre="aim", done=True, aim=aim, facing=facing)
    context.tell(AIMED, to=watchers(context.state, unit), unit=unit, weapon=weapon.name, target=target)


def fast_draw_score(unit: Unit, weapon: Weapon) -> Score:
    fighter = fighter_of(unit)
    level = fighter.character.fast_draw_with(weapon)
    assert level is not None
    return Score(_("Fast-Draw"), level, shock_of(fighter))


def fast_draw_odds(state: State, unit: Unit, weapon: Weapon) -> Phrase:
    score = fast_draw_score(unit, weapon).plus(rulings_on(state, unit, "fast-draw")).total
    return _(
        "Draws on %(score)s or less (%(chance)s), or loses the second", score=score, chance=percent(chance_of(score))
    )


def fast_draw(context: CommandContext, unit: Unit, weapon: Weapon) -> bool:
    """Rolls a Fast-Draw. Part of a procedure. Says whether he still has his manoeuvre."""
    verdict, roll = success_roll(context, unit, "fast-draw", fast_draw_score(unit, weapon))
    handle(context, unit, weapon, carry="dropped" if verdict == "fumble" else "ready")
    if verdict not in PASSES:
        update_fighter(context, unit, manoeuvre="ready", done=True)
    wording = DREW if verdict in PASSES else DROPPED if verdict == "fumble" else DREW_SLOWLY
    context.tell(wording, rolls=[roll], unit=unit, weapon=weapon.name)
    return verdict in PASSES


@dataclass(frozen=True, kw_only=True)
class FastDrawRoll(Procedure):
    kind = "gurps-fast-draw"

    unit: str
    weapon: Weapon

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        fast_draw(context, context.state.units[self.unit], self.weapon)
