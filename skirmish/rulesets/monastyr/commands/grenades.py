"""Grenades, a house rule."""

from dataclasses import dataclass

from skirmish.api import (
    TOLERANCE_M,
    Aim,
    CommandContext,
    Effect,
    KnownState,
    Length,
    Listing,
    Preview,
    Procedure,
    Refusal,
    State,
    Unit,
    Wording,
    _,
    area_preview,
    caught_on,
    make_noise,
)
from skirmish.rulesets.monastyr.commands import base as acting
from skirmish.rulesets.monastyr.commands.base import TargetId, TurnCommand
from skirmish.rulesets.monastyr.commands.shooting import require_free_to_shoot, require_sight
from skirmish.rulesets.monastyr.dice import Test, attribute_test, difficulty, percent
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of, schedule
from skirmish.rulesets.monastyr.powder import leave_smoke
from skirmish.rulesets.monastyr.sheet import WOUNDS, Wound, is_hero, on_field
from skirmish.rulesets.monastyr.wounds import wound_hero, wound_men

THROWN = Wording(
    "monastyr-grenade",
    _("%(unit)s throws a grenade at %(target)s, for %(wound)s wounds"),
    effect=Effect("shot", by="unit", at="target", caption=_("grenade"), tone="passing"),
)


def burst(state: State, target: Unit) -> Aim:
    return Aim("circle", (state.middle_of(target),), house_rules(state).grenade_burst_m, target.level)


def throwing_test(state: State, unit: Unit, target: Unit) -> Test:
    rules = house_rules(state)
    steps = int((state.distance(unit, target) + TOLERANCE_M) // rules.pistol_step_m)
    return attribute_test(rules, unit, "shooting", difficulty(steps))


@dataclass(frozen=True, kw_only=True)
class ThrowGrenade(TurnCommand):
    verb = "throw-grenade"

    target: TargetId

    def check(self, context: CommandContext) -> None:
        state, unit, rules = context.state, self.doer(context), house_rules(context.state)
        if not rules.grenades:
            raise Refusal("no-grenades", _("Grenades are a house rule, and it is off."))
        target = acting.enemy_of(context, unit, self.target)
        require_free_to_shoot(context, unit)
        require_sight(state, unit, target, rules.grenade_range_m)

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        state = context.state
        unit, target = state.units[self.unit], state.units[self.target]
        caught = area_preview(KnownState(state, unit.side), burst(state, target))
        odds = _(
            "%(length)s; Heavy wounds %(chance)s of the time, and else Light",
            length=Length(state.distance(unit, target)),
            chance=percent(throwing_test(state, unit, target).chance),
        )
        return Preview((odds, _("Catches: %(units)s", units=Listing(caught.lines))), area=caught.area)

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        acting.show_self(context, unit)
        acting.end_turn(context, unit)
        schedule(context, Grenade(unit=self.unit, target=self.target))


@dataclass(frozen=True, kw_only=True)
class Grenade(Procedure):
    kind = "grenade"

    unit: str
    target: str

    def participants(self) -> tuple[str, ...]:
        return self.unit, self.target

    def run(self, context: CommandContext) -> None:
        state, parties = context.state, on_field(context.state, self.participants())
        if len(parties) < 2:
            return
        unit, target = parties
        margin, roll = throwing_test(state, unit, target).roll(context)
        wound: Wound = "heavy" if margin >= 0 else "light"
        context.tell(THROWN, rolls=[roll], unit=unit, target=target, wound=WOUNDS[wound])
        make_noise(context, "shot", unit, at=target.position)
        aim = burst(state, target)
        caught = caught_on(state, aim.cells(state.field, state.shut), state.fielded)
        schedule(context, *(Splinters(unit=each.id, wound=wound) for each in caught))
        leave_smoke(context, target)


@dataclass(frozen=True, kw_only=True)
class Splinters(Procedure):
    """What a grenade does to one unit. Each has its own, so that the thrower does not wait on one that is unseen."""

    kind = "splinters"

    unit: str
    wound: Wound

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        for unit in on_field(context.state, [self.unit]):
            if is_hero(unit):
                wound_hero(context, unit, self.wound)
            else:
                wounds = [self.wound] * house_rules(context.state).grenade_men
                wound_men(context, unit, order_of(context.state).free_men(unit), wounds)
