"""A hero's command of a squad, and whatever else he does that is told in words."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.paths import TOLERANCE_M
from skirmish.rules.command import Preview
from skirmish.rules.events import Modifier, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.inputs import Choice, Text, Whole
from skirmish.rules.monastyr import acting
from skirmish.rules.monastyr.acting import Action, TargetId
from skirmish.rules.monastyr.dice import Test, attribute_test, difficulty, percent
from skirmish.rules.monastyr.house import house_rules
from skirmish.rules.monastyr.order import note, order_of, schedule
from skirmish.rules.monastyr.sheets import ATTRIBUTES, PROFESSIONS, hero_of, on_field, squad_of
from skirmish.rules.procedure import Procedure
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import Length, Secret, _

HEARD = _("%(unit)s commands %(squad)s, and is obeyed")
OBEYED = Wording(
    "monastyr-obeyed", _("%(unit)s commands %(squad)s: +%(bonus)s Fencing and Shooting this round"), closed=HEARD
)
OUTDONE = Wording(
    "monastyr-outdone", _("%(unit)s commands %(squad)s, which keeps the +%(bonus)s it already has"), closed=HEARD
)
UNHEARD = Wording("monastyr-unheard", _("%(unit)s commands %(squad)s, to no effect"))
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
class GiveCommand(Action):
    verb = "command"

    target: TargetId

    def check(self, table: Table) -> None:
        state, hero = table.state, self.hero(table)
        squad, earshot_m = acting.friendly_squad(table, hero, self.target), house_rules(state).earshot_m
        if order_of(state).duels_of(hero):
            raise Refusal("duelling", _("A hero in a duel cannot command."))
        if squad_of(squad).troops.is_beast:
            raise Refusal("beasts", _("%(unit)s takes no commands.", unit=squad.mention))
        if hero.carrier != squad.id and not hero_of(hero).is_heard_afar:
            raise Refusal("not-joined", _("Only an Officer can command a squad that he has not joined."))
        if state.field.sight.distance_m(hero.position, squad.position) > earshot_m + TOLERANCE_M:
            raise Refusal("out-of-earshot", _("Out of earshot, which is %(length)s.", length=Length(earshot_m)))

    def preview(self, table: Table) -> Preview:
        self.check(table)
        test = command_test(table.state, table.state.units[self.unit])
        if had := order_of(table.state).bonuses.get(self.target):
            chance = replace(test, base=test.base - POINTS_A_BONUS * had).chance
            return Preview(
                (_("%(chance)s to better the +%(bonus)s it already has", chance=percent(chance), bonus=had),)
            )
        return Preview((_("%(chance)s for +1 or more to Fencing and Shooting", chance=percent(test.chance)),))

    def run(self, table: Table) -> None:
        acting.end_turn(table, table.state.units[self.unit])
        schedule(table, CommandTest(hero=self.unit, squad=self.target))


@dataclass(frozen=True, kw_only=True)
class CommandTest(Procedure):
    kind = "command"

    hero: str
    squad: str

    def participants(self) -> tuple[str, ...]:
        return self.hero, self.squad

    def run(self, table: Table) -> None:
        order, parties = order_of(table.state), on_field(table.state, self.participants())
        if len(parties) < 2:
            return
        hero, squad = parties
        points, roll = command_test(table.state, hero).roll(table)
        note(table, leaders=order.leaders | {squad.id: hero.id})
        if points < 0:
            table.tell(UNHEARD, rolls=[roll], unit=hero, squad=squad)
            return
        had = order.bonuses.get(squad.id, 0)
        bonus = max(had, command_bonus(points))
        note(table, bonuses=order.bonuses | {squad.id: bonus})
        table.tell(
            OBEYED if bonus > had else OUTDONE, rolls=[roll], unit=hero, squad=squad, bonus=Secret(squad.id, bonus)
        )


@dataclass(frozen=True, kw_only=True)
class Act(Action):
    """Anything else a hero does with his turn."""

    verb = "act"

    deed: Annotated[str, Text(_("What he does"), 200)]
    attribute: Annotated[str, Choice(_("Test"), {"": _("No test"), **ATTRIBUTES})] = ""
    difficulty: Annotated[int, Whole(_("Difficulty"), -20, 40)] = 0

    def check(self, table: Table) -> None:
        self.hero(table)

    def preview(self, table: Table) -> Preview:
        hero = self.hero(table)
        if not self.attribute:
            return Preview()
        test = attribute_test(house_rules(table.state), hero, self.attribute, difficulty(self.difficulty))
        return Preview((_("Passes %(chance)s of the time", chance=percent(test.chance)),))

    def run(self, table: Table) -> None:
        hero = table.state.units[self.unit]
        acting.end_turn(table, hero)
        if self.attribute:
            test = DeedTest(hero=hero.id, deed=self.deed, attribute=self.attribute, difficulty=self.difficulty)
            schedule(table, test)
        else:
            table.tell(DEED, unit=hero, deed=self.deed)


@dataclass(frozen=True, kw_only=True)
class DeedTest(Procedure):
    kind = "deed"

    hero: str
    deed: str
    attribute: str
    difficulty: int

    def participants(self) -> tuple[str, ...]:
        return (self.hero,)

    def run(self, table: Table) -> None:
        for hero in on_field(table.state, [self.hero]):
            test = attribute_test(house_rules(table.state), hero, self.attribute, difficulty(self.difficulty))
            _margin, roll = test.roll(table)
            table.tell(TESTED_DEED, rolls=[roll], unit=hero, deed=self.deed, outcome=roll.outcome)
