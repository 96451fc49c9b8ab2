"""A hero's command of a squad, and whatever else he does that is told in words."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    TOLERANCE_M,
    Choice,
    CommandContext,
    Effect,
    Length,
    Modifier,
    Preview,
    Procedure,
    Refusal,
    Secret,
    State,
    Text,
    Unit,
    Whole,
    Wording,
    _,
)
from skirmish.rulesets.monastyr.commands import base
from skirmish.rulesets.monastyr.commands.base import TargetId, TurnCommand
from skirmish.rulesets.monastyr.dice import Test, attribute_test, difficulty, percent
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of, schedule, update_order
from skirmish.rulesets.monastyr.sheet import ATTRIBUTES, PROFESSIONS, hero_of, on_field, squad_of

HEARD = _("%(unit)s commands %(squad)s, and is obeyed")
CALL = Effect("call", by="unit", at="squad", caption=_("obeys"), tone="safe")
CALL_WITH_BONUS = replace(CALL, caption=_("+%(bonus)s"), otherwise=CALL)
OBEYED = Wording(
    "monastyr-obeyed",
    _("%(unit)s commands %(squad)s: +%(bonus)s Fencing and Shooting this round"),
    closed=HEARD,
    effect=CALL_WITH_BONUS,
)
OUTDONE = Wording(
    "monastyr-outdone",
    _("%(unit)s commands %(squad)s, which keeps the +%(bonus)s it already has"),
    closed=HEARD,
    effect=CALL_WITH_BONUS,
)
UNHEARD = Wording(
    "monastyr-unheard",
    _("%(unit)s commands %(squad)s, to no effect"),
    effect=replace(CALL, caption=_("unheeded"), tone="passing"),
)
DEED = Wording("monastyr-deed", _("%(unit)s: %(deed)s"))
TESTED_DEED = Wording("monastyr-tested-deed", _("%(unit)s: %(deed)s (%(outcome)s)"))

COMMAND_POINTS = {"officer": 2, "soldier": 1}
POINTS_A_BONUS = 3


def command_bonus(points: int) -> int:
    """Fencing and Shooting gained from a passed Authority test."""
    return 1 + points // POINTS_A_BONUS


def command_test(state: State, hero: Unit) -> Test:
    profession = hero_of(hero).profession
    training = Modifier(PROFESSIONS[profession], COMMAND_POINTS.get(profession, 0))
    return attribute_test(house_rules(state), hero, "authority", training)


@dataclass(frozen=True, kw_only=True)
class GiveCommand(TurnCommand):
    verb = "command"

    target: TargetId

    def check(self, context: CommandContext) -> None:
        state, hero = context.state, self.hero(context)
        squad, earshot_m = base.friendly_squad(context, hero, self.target), house_rules(state).earshot_m
        if order_of(state).duels_of(hero):
            raise Refusal("duelling", _("A hero in a duel cannot command."))
        if squad_of(squad).troops.is_beast:
            raise Refusal("beasts", _("%(unit)s takes no commands.", unit=squad.mention))
        if hero.carrier != squad.id and not hero_of(hero).is_heard_afar:
            raise Refusal("not-joined", _("Only an Officer can command a squad that he has not joined."))
        if state.distance(hero, squad) > earshot_m + TOLERANCE_M:
            raise Refusal("out-of-earshot", _("Out of earshot, which is %(length)s.", length=Length(earshot_m)))

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        test = command_test(context.state, context.state.units[self.unit])
        if had := order_of(context.state).bonuses.get(self.target):
            chance = replace(test, base=test.base - POINTS_A_BONUS * had).chance
            return Preview(
                (_("%(chance)s to better the +%(bonus)s it already has", chance=percent(chance), bonus=had),)
            )
        return Preview((_("%(chance)s for +1 or more to Fencing and Shooting", chance=percent(test.chance)),))

    def run(self, context: CommandContext) -> None:
        base.end_turn(context, context.state.units[self.unit])
        schedule(context, CommandTest(hero=self.unit, squad=self.target))


@dataclass(frozen=True, kw_only=True)
class CommandTest(Procedure):
    kind = "command"

    hero: str
    squad: str

    def participants(self) -> tuple[str, ...]:
        return self.hero, self.squad

    def run(self, context: CommandContext) -> None:
        order, parties = order_of(context.state), on_field(context.state, self.participants())
        if len(parties) < 2:
            return
        hero, squad = parties
        points, roll = command_test(context.state, hero).roll(context)
        update_order(context, leaders=order.leaders | {squad.id: hero.id})
        if points < 0:
            context.tell(UNHEARD, rolls=[roll], unit=hero, squad=squad)
            return
        had = order.bonuses.get(squad.id, 0)
        bonus = max(had, command_bonus(points))
        update_order(context, bonuses=order.bonuses | {squad.id: bonus})
        context.tell(
            OBEYED if bonus > had else OUTDONE, rolls=[roll], unit=hero, squad=squad, bonus=Secret(squad.id, bonus)
        )


@dataclass(frozen=True, kw_only=True)
class Act(TurnCommand):
    """Anything else a hero does with his turn."""

    verb = "act"

    deed: Annotated[str, Text(_("What he does"), 200)]
    attribute: Annotated[str, Choice(_("Test"), {"": _("No test"), **ATTRIBUTES})] = ""
    difficulty: Annotated[int, Whole(_("Difficulty"), -20, 40)] = 0

    def check(self, context: CommandContext) -> None:
        self.hero(context)

    def preview(self, context: CommandContext) -> Preview:
        hero = self.hero(context)
        if not self.attribute:
            return Preview()
        test = attribute_test(house_rules(context.state), hero, self.attribute, difficulty(self.difficulty))
        return Preview((_("Passes %(chance)s of the time", chance=percent(test.chance)),))

    def run(self, context: CommandContext) -> None:
        hero = context.state.units[self.unit]
        base.end_turn(context, hero)
        if self.attribute:
            test = DeedTest(hero=hero.id, deed=self.deed, attribute=self.attribute, difficulty=self.difficulty)
            schedule(context, test)
        else:
            context.tell(DEED, unit=hero, deed=self.deed)


@dataclass(frozen=True, kw_only=True)
class DeedTest(Procedure):
    kind = "deed"

    hero: str
    deed: str
    attribute: str
    difficulty: int

    def participants(self) -> tuple[str, ...]:
        return (self.hero,)

    def run(self, context: CommandContext) -> None:
        for hero in on_field(context.state, [self.hero]):
            test = attribute_test(house_rules(context.state), hero, self.attribute, difficulty(self.difficulty))
            _margin, roll = test.roll(context)
            context.tell(TESTED_DEED, rolls=[roll], unit=hero, deed=self.deed, outcome=roll.outcome)
