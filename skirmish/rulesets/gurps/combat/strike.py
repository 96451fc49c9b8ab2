"""One attack from the first die to the last: the roll to hit, the defender's choice, the damage."""

from dataclasses import dataclass, replace

from skirmish.api import (
    CommandContext,
    Effect,
    Listing,
    Modifier,
    Option,
    Phrase,
    Procedure,
    Roll,
    Secret,
    State,
    Unit,
    Wording,
    _,
    flash,
    make_noise,
)
from skirmish.rulesets.gurps.characters.weapons import Damage, Weapon
from skirmish.rulesets.gurps.combat.defences import defences, why_defenceless
from skirmish.rulesets.gurps.combat.handling import fast_draw, fast_draw_odds
from skirmish.rulesets.gurps.dice import PASSES, Score, chance_of, percent
from skirmish.rulesets.gurps.facing import facing_towards
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import MANOEUVRES, ManoeuvreKey
from skirmish.rulesets.gurps.order import Wound, order_of, update_order
from skirmish.rulesets.gurps.rolls import clear_rulings, rulings_on, success_roll, throw_for
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter

BLOW = Effect("blow", by="unit", at="target", caption=_("%(outcome)s"), tone="passing")
ATTACKED = Wording(
    "gurps-attacked",
    _("%(unit)s attacks %(target)s (%(how)s): %(outcome)s"),
    effect=replace(BLOW, shape="shot", when="ranged", otherwise=BLOW),
)
DEFENDED = Wording(
    "gurps-defended", _("%(unit)s defends: %(defence)s"), effect=Effect(caption=_("%(result)s"), tone="safe")
)
DEFENCE_FAILED = Wording("gurps-defence-failed", _("%(unit)s fails to defend: %(defence)s"))
UNDEFENDED = Wording("gurps-undefended", _("%(unit)s has no defence: %(reason)s"))
DAMAGED = Wording("gurps-damaged", _("The damage is rolled against %(unit)s"))
SPECIAL = Wording(
    "gurps-special", _("%(unit)s is hit, and the GM rules on the effect"), effect=Effect(caption=_("hit"))
)

DEFENDED_BY = {"dodge": _("dodged"), "parry": _("parried"), "block": _("blocked")}
OUTCOMES = {
    "critical": _("a critical hit"),
    "success": _("on target"),
    "failure": _("a miss"),
    "fumble": _("a critical miss"),
}


def odds(context: CommandContext, unit: Unit, target: Unit, weapon: Weapon, score: Score) -> tuple[Phrase, ...]:
    """The odds of an attack, in words.

    The chance to get past the defence needs the target's numbers, and so is only for those who read his sheet.
    """
    state = context.state
    score = score.plus(rulings_on(state, unit, "attack"))
    on_target, critical = chance_of(score.total), chance_of(score.total, ("critical",))
    lines = [
        *([fast_draw_odds(state, unit, weapon)] if weapon.carry == "holstered" else []),
        _("%(working)s", working=Listing(score.lines)),
        _("Roll %(score)s or less: on target %(chance)s", score=score.total, chance=percent(on_target)),
    ]
    if reason := why_defenceless(state, target, unit):
        lines.append(_("No defence: %(reason)s", reason=reason))
    elif context.known.reads_sheets_of(target.side):
        best = next(iter(_open_defences(state, target, unit, weapon).values()))
        lands = critical + (on_target - critical) * (1 - chance_of(best.total))
        line = _("Past %(defence)s %(score)s: %(chance)s", defence=best.label, score=best.total, chance=percent(lands))
        lines.append(line)
    return tuple(lines)


def acting_together(state: State, unit: Unit) -> tuple[str, ...]:
    """Everyone in a fighter's tie, if he is acting in one. To wait for someone hidden would give him away."""
    order = order_of(state)
    contest = order.contest_at("acting")
    tied = contest.tied_with(unit.id) if contest and unit.id in contest.entries and not order.interrupter else []
    tied = [each for each in tied if not (each in state.units and state.units[each].hidden)]
    return tuple(tied) if len(tied) > 1 and house_rules(state).ties_hold_injuries else ()


def _open_defences(state: State, defender: Unit, attacker: Unit, weapon: Weapon) -> dict[str, Score]:
    ruled = rulings_on(state, defender, "defence")
    return {name: score.plus(ruled) for name, score in defences(state, defender, attacker, weapon).items()}


def _option(defence: str, score: Score) -> Option:
    chance = percent(chance_of(score.total))
    return Option(
        defence, _("%(defence)s %(score)s (%(chance)s)", defence=score.label, score=score.total, chance=chance)
    )


@dataclass(frozen=True, kw_only=True)
class Strike(Procedure):
    """The procedure of one attack.

    The score is fixed beforehand, so that a door or a wall changed while it waits cannot turn a hit into a miss.
    """

    kind = "gurps-strike"

    unit: str
    target: str
    weapon: Weapon
    manoeuvre: ManoeuvreKey
    score: Score

    def participants(self) -> tuple[str, ...]:
        return self.unit, self.target

    def run(self, context: CommandContext) -> None:
        unit, target = context.state.units[self.unit], context.state.units[self.target]
        if self.weapon.carry == "holstered" and not fast_draw(context, unit, self.weapon):
            return
        self._commit(context, context.state.units[self.unit], target)
        verdict, roll = success_roll(context, unit, "attack", self.score)
        how = _("%(weapon)s, %(manoeuvre)s", weapon=self.weapon.label, manoeuvre=MANOEUVRES[self.manoeuvre].label)
        how_told = self.weapon.label if self.manoeuvre == "attack" else how
        outcome, ranged = OUTCOMES[verdict], int(self.weapon.is_ranged)
        context.tell(ATTACKED, rolls=[roll], unit=unit, target=target, how=how_told, outcome=outcome, ranged=ranged)
        make_noise(context, "shot" if self.weapon.kind == "gun" else "fight", unit)
        if ranged:
            flash(context, context.state.units[self.unit])
        if verdict not in PASSES or (verdict != "critical" and self._defends(context, unit, target)):
            return
        if self.weapon.damage:
            self._wound(context, unit, target, self.weapon.damage)
        else:
            context.tell(SPECIAL, unit=target)

    def _commit(self, context: CommandContext, unit: Unit, target: Unit) -> None:
        fighter = fighter_of(unit)
        weapons = tuple(
            replace(each, fired=each.fired + 1) if each.label == self.weapon.label and each.shots else each
            for each in fighter.character.weapons
        )
        facing = facing_towards(context.state, unit.position, target.position)
        update_fighter(
            context,
            unit,
            character=replace(fighter.character, weapons=weapons),
            attacked_with=(*fighter.attacked_with, self.weapon.name),
            manoeuvre=self.manoeuvre,
            done=True,
            aim=None,
            facing=facing,
        )

    def _defends(self, context: CommandContext, unit: Unit, target: Unit) -> bool:
        state = context.state
        if reason := why_defenceless(state, target, unit):
            context.tell(UNDEFENDED, unit=target, reason=reason)
            return False
        options = [_option(*each) for each in _open_defences(state, target, unit, self.weapon).items()]
        options.append(Option("none", _("None: keep the aim") if fighter_of(target).aim else _("None")))
        prompt = _("%(unit)s is on target. How does %(target)s defend?", unit=unit.mention, target=target.mention)
        choice = context.ask("choice of defence", prompt, options, of=target)
        if choice == "none":
            context.tell(UNDEFENDED, unit=target, reason=_("by choice"))
            return False
        score = defences(state, target, unit, self.weapon)[choice]
        verdict, roll = success_roll(context, target, "defence", score)
        if choice == "block":
            fighter = fighter_of(target)
            update_fighter(context, target, blocked_with=(*fighter.blocked_with, fighter.shield_to_block_with))
        # A shot fired at the same instant is away before the dodge can spoil it.
        if target.id not in acting_together(state, unit) or fighter_of(target).done:
            update_fighter(context, target, aim=None)
        wording = DEFENDED if verdict in PASSES else DEFENCE_FAILED
        context.tell(wording, rolls=[roll], unit=target, defence=score.label, result=DEFENDED_BY[choice])
        return verdict in PASSES

    def _wound(self, context: CommandContext, unit: Unit, target: Unit, damage: Damage) -> None:
        throw, ruled = (
            throw_for(context, unit, "damage", _("Damage"), damage.dice),
            clear_rulings(context, unit, "damage"),
        )
        rolled = max(damage.least, (throw.total + damage.adds) * damage.times + sum(each.amount for each in ruled))
        adds = [Modifier(self.weapon.name, damage.adds)] if damage.adds else []
        detail = _("%(damage)s comes to %(total)s", damage=str(damage), total=rolled)
        roll = Roll(throw=throw, purpose=_("Damage"), unit=unit.mention, modifiers=(*adds, *ruled), detail=detail)
        context.tell(DAMAGED, rolls=[roll], unit=target)

        dr = fighter_of(target).character.dr
        working = _(
            "(%(rolled)s − DR %(dr)s) × %(wounding)s",
            rolled=Secret(unit.id, rolled),
            dr=damage.armour(dr),
            wounding=Secret(unit.id, damage.wounding),
        )
        awaits = acting_together(context.state, unit)
        wound = Wound(unit=target.id, injury=damage.injury(rolled, dr), working=working, awaits=awaits)
        update_order(context, wounds=(*order_of(context.state).wounds, wound))
