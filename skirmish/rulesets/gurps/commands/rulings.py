"""The GM's rulings: a modifier on any roll, an aim already taken, a fighter's condition, and the house rules."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    KEEP,
    Choice,
    Command,
    CommandContext,
    Flag,
    Keep,
    Modifier,
    Phrase,
    Question,
    Refusal,
    Text,
    UnitId,
    Whole,
    Wording,
    _,
    readers,
    resume,
    to_json,
)
from skirmish.rulesets.gurps.characters.character import MAX_HP
from skirmish.rulesets.gurps.combat import attacks
from skirmish.rulesets.gurps.combat.injury import MAX_SHOCK
from skirmish.rulesets.gurps.commands.fields import TargetId, WeaponLabel
from skirmish.rulesets.gurps.dice import signed
from skirmish.rulesets.gurps.house_rules import Afterwards, house_rules
from skirmish.rulesets.gurps.order import RollKind, Ruling, order_of, update_order
from skirmish.rulesets.gurps.rolls import clear_rulings, is_thrown, rulings_on
from skirmish.rulesets.gurps.sheet import Aim, fighter_of, update_fighter

MODIFIED = Wording("gurps-modified", _("Ruling: %(amount)s (%(label)s) for %(unit)s on the next %(roll)s"))
UNMODIFIED = Wording("gurps-unmodified", _("Ruling: no modifier for %(unit)s on the next %(roll)s"))
PRESET = Wording("gurps-aim-preset", _("Ruling: %(unit)s has been aiming for %(seconds)s s"))
CONDITION = Wording("gurps-condition", _("Ruling: the GM changes the condition of %(unit)s"))
HOUSE_RULES = Wording("gurps-house-rules", _("The GM changes the house rules"))

MAX_RULINGS = 10
ROLLS: dict[RollKind, Phrase] = {
    "contest": _("contest roll"),
    "attack": _("attack roll"),
    "defence": _("defence roll"),
    "damage": _("damage roll"),
    "health": _("HT roll"),
    "fast-draw": _("Fast-Draw roll"),
}
AFTERWARDS = Choice(
    _("After the contest"), {"ordinary": _("Back to the ordinary order"), "contest": _("Keep the contest's order")}
)
MEET_HALFWAY = Flag(_("Two who charge each other meet halfway"))


@dataclass(frozen=True, kw_only=True)
class ModifyRoll(Command):
    """The GM's modifier on a fighter's next roll.

    Modifiers add up until the roll is made. A modifier of 0 clears them.
    """

    verb = "modify-roll"

    unit: UnitId
    roll: Annotated[RollKind, Choice(_("On the next"), ROLLS)]
    amount: Annotated[int, Whole(_("Modifier"), -100, 100, hint=_("0 clears them."))]
    label: Annotated[str, Text(_("For"), optional=True, hint=_("Such as “quick-draw holster”."))] = ""

    def check(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        if any(is_thrown(question, unit, self.roll) for question in context.state.all(Question).values()):
            raise Refusal("thrown", _("Those dice are already thrown. Undo the roll to change it."), "roll")
        if self.amount and len(rulings_on(context.state, unit, self.roll)) >= MAX_RULINGS:
            raise Refusal("limit", _("A roll takes at most %(limit)s modifiers.", limit=MAX_RULINGS), "amount")

    def run(self, context: CommandContext) -> None:
        unit, roll = context.unit(self.unit), ROLLS[self.roll]
        audience, label = readers(context.state, unit), self.label or _("the GM's ruling")
        if self.amount:
            ruling = Ruling(unit.id, self.roll, Modifier(label, self.amount))
            update_order(context, rulings=(*order_of(context.state).rulings, ruling))
            context.tell(MODIFIED, to=audience, unit=unit, roll=roll, amount=signed(self.amount), label=label)
        else:
            clear_rulings(context, unit, self.roll)
            context.tell(UNMODIFIED, to=audience, unit=unit, roll=roll)
        # A defender who is choosing is asked afresh, with the new odds.
        for question in list(context.state.all(Question).values()):
            if self.roll == "defence" and unit.id in question.participants:
                resume(context, question)


@dataclass(frozen=True, kw_only=True)
class PresetAim(Command):
    verb = "preset-aim"

    unit: UnitId
    target: TargetId
    seconds: Annotated[int, Whole(_("Seconds"), 0, 60)] = 1
    weapon: WeaponLabel = ""

    def check(self, context: CommandContext) -> None:
        self._aim(context)

    def run(self, context: CommandContext) -> None:
        unit = update_fighter(context, context.unit(self.unit), aim=self._aim(context))
        context.tell(PRESET, to=readers(context.state, unit), unit=unit, seconds=self.seconds)

    def _aim(self, context: CommandContext) -> Aim | None:
        unit = context.own_unit(self.unit)
        if not self.seconds:
            return None
        weapon = attacks.pick_weapon(unit, self.weapon, attacks.require_aimable)
        return Aim(attacks.target_of(context, unit, self.target).id, weapon.label, self.seconds)


@dataclass(frozen=True, kw_only=True)
class EditCondition(Command):
    """The GM's change to a fighter's condition. A direct edit: it calls for no HT roll, whatever it does to the HP."""

    verb = "edit-condition"

    unit: UnitId
    hp_left: Annotated[int | Keep, Whole(_("HP left"), -10 * MAX_HP, MAX_HP)] = KEEP
    shock_due: Annotated[int | Keep, Whole(_("Shock next turn"), 0, MAX_SHOCK)] = KEEP
    shock: Annotated[int | Keep, Whole(_("Shock this turn"), 0, MAX_SHOCK)] = KEEP
    lying: Annotated[bool | Keep, Flag(_("Lying"))] = KEEP
    stunned: Annotated[bool | Keep, Flag(_("Stunned"))] = KEEP
    senseless: Annotated[bool | Keep, Flag(_("Unconscious"))] = KEEP
    done: Annotated[bool | Keep, Flag(_("Has used this turn's manoeuvre"))] = KEEP

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        fighter = self.amend(fighter_of(unit))
        if self.hp_left is not KEEP:
            if self.hp_left > (full := fighter.character.full_hp):
                raise Refusal("too-many", _("That is more than the %(hp)s HP on the sheet.", hp=full), "hp_left")
            fighter = replace(fighter, injury=full - self.hp_left)
        context.put(replace(unit, sheet=to_json(fighter)))
        context.tell(CONDITION, unit=unit)


@dataclass(frozen=True, kw_only=True)
class SetHouseRules(Command):
    verb = "house-rules"

    roll_for_order: Annotated[bool | Keep, Flag(_("Ordinary order is 1d6 + Basic Speed, rolled once"))] = KEEP
    afterwards: Annotated[Afterwards | Keep, AFTERWARDS] = KEEP
    fast_draw_penalty: Annotated[
        int | Keep, Choice(_("Fast-Draw in the contest"), {-4: _("−4"), -10: _("−10, as in the book")})
    ] = KEEP
    meet_halfway: Annotated[bool | Keep, MEET_HALFWAY] = KEEP
    split_by_move: Annotated[bool | Keep, Flag(_("They split the distance by Move, not evenly"))] = KEEP
    sealed: Annotated[bool | Keep, Flag(_("Declarations are sealed until revealed"))] = KEEP
    binding: Annotated[bool | Keep, Flag(_("A fighter does what was declared, or nothing"))] = KEEP
    ties_hold_injuries: Annotated[bool | Keep, Flag(_("In a tie, all act before injuries take effect"))] = KEEP
    ask_when_injured: Annotated[bool | Keep, Flag(_("Ask the GM whether an injured fighter still acts"))] = KEEP
    contest_criticals: Annotated[bool | Keep, Flag(_("A critical in the contest goes first, or last"))] = KEEP
    still_fast_draw: Annotated[bool | Keep, Flag(_("Standing still also helps a Fast-Draw"))] = KEEP
    time_sense_adds_reflexes: Annotated[bool | Keep, Flag(_("Enhanced Time Sense always brings the +1 too"))] = KEEP
    time_rate_by_level: Annotated[bool | Keep, Flag(_("Altered Time Rate gives +15 for each level"))] = KEEP
    idle_on_perception: Annotated[bool | Keep, Flag(_("Move, Aim and Do Nothing may roll against Per"))] = KEEP
    cover_penalty: Annotated[int | Keep, Whole(_("Cover"), -10, 0)] = KEEP
    dim_penalty: Annotated[int | Keep, Whole(_("Shooting in poor light"), -10, 0)] = KEEP
    crawl: Annotated[int | Keep, Whole(_("Hexes while lying"), 0, 10)] = KEEP
    turning_cost: Annotated[int | Keep, Whole(_("Hexes to turn one side"), 0, 1)] = KEEP

    def run(self, context: CommandContext) -> None:
        state, before = context.state, house_rules(context.state)
        rules = self.amend(before)
        if before.sealed and not rules.sealed and order_of(state).contest_at("declaring"):
            raise Refusal("sealed", _("These declarations were made under seal. Reveal them first."), "sealed")
        context.put(replace(state.battle, house_rules=to_json(rules)))
        context.tell(HOUSE_RULES)


COMMANDS = (ModifyRoll, PresetAim, EditCondition, SetHouseRules)
