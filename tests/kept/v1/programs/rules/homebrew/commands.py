"""Freeform's own commands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.command import KEEP, Command, Keep, UnitId
from skirmish.rules.events import Modifier, Roll, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.homebrew.order import keep, order_of, take_place
from skirmish.rules.homebrew.sheet import Sheet, house_rules, initiative_of, sheet_of, with_sheet
from skirmish.rules.inputs import Number, Ref, Text, Whole
from skirmish.rules.memory import Question
from skirmish.rules.procedure import Procedure
from skirmish.rules.record import to_json
from skirmish.rules.recruiting import Recruit
from skirmish.rules.refusals import Refusal
from skirmish.rules.table import ONLY_GM, Table
from skirmish.rules.turns import in_the_order
from skirmish.rules.witness import readers
from skirmish.rules.words import _

HP_CHANGED = Wording("homebrew-hp", _("%(unit)s goes from %(old)s to %(new)s hit points"))
CONDITIONS = Wording("homebrew-conditions", _("%(unit)s: %(conditions)s"))
INITIATIVE = Wording("homebrew-initiative", _("%(unit)s has initiative %(initiative)s"))
ROLLED = Wording("homebrew-rolled", _("%(unit)s rolls for initiative"))
REORDERED = Wording("homebrew-reordered", _("Ruling: the GM moves %(unit)s in the order"))
DICE_CHANGED = Wording("homebrew-dice", _("Initiative is now rolled on %(dice)s"))

MOST_HP = 100_000
MAX_HP = Whole(_("Full hit points"), 1, MOST_HP)
INITIATIVE_SCORE = Number(_("Initiative"), -1000, 1000, optional=True)
BONUS = Whole(_("Initiative bonus"), -100, 100)


@dataclass(frozen=True, kw_only=True)
class AddUnit(Recruit):
    verb = "add-unit"

    max_hp: Annotated[int, MAX_HP] = Sheet.max_hp
    initiative: Annotated[float | None, INITIATIVE_SCORE] = None
    initiative_bonus: Annotated[int, BONUS] = 0

    def run(self, table: Table) -> None:
        self.enlist(table, self.amend(Sheet(hp=self.max_hp)))


@dataclass(frozen=True, kw_only=True)
class EditSheet(Command):
    verb = "edit-sheet"
    for_players = True

    unit: UnitId
    hp: Annotated[int | Keep, Whole(_("Hit points"), -MOST_HP, MOST_HP)] = KEEP
    max_hp: Annotated[int | Keep, MAX_HP] = KEEP
    initiative: Annotated[float | Keep | None, INITIATIVE_SCORE] = KEEP
    initiative_bonus: Annotated[int | Keep, BONUS] = KEEP
    conditions: Annotated[str | Keep, Text(_("Conditions"), 200, optional=True, hint=_("Such as prone, on fire."))] = (
        KEEP
    )

    def run(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        _rewrite(table, unit, self.amend(sheet_of(unit)))


@dataclass(frozen=True, kw_only=True)
class AdjustHp(Command):
    verb = "adjust-hp"
    for_players = True

    unit: UnitId
    by: Annotated[int, Whole(_("Change"), -MOST_HP, MOST_HP, hint=_("Such as -3 for a wound."))]

    def check(self, table: Table) -> None:
        table.own_unit(self.unit)

    def run(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        sheet = sheet_of(unit)
        _rewrite(table, unit, replace(sheet, hp=max(-MOST_HP, min(MOST_HP, sheet.hp + self.by))))


def _rewrite(table: Table, unit: Unit, sheet: Sheet) -> None:
    old = sheet_of(unit)
    table.put(unit := with_sheet(unit, sheet))
    audience = readers(table.state, unit)
    if sheet.hp != old.hp:
        table.tell(HP_CHANGED, to=audience, unit=unit, old=old.hp, new=sheet.hp)
    if sheet.conditions != old.conditions:
        table.tell(CONDITIONS, to=audience, unit=unit, conditions=sheet.conditions or _("no conditions"))
    if sheet.initiative != old.initiative:
        take_place(table, unit)
        if sheet.initiative is not None:
            table.tell(INITIATIVE, to=audience, unit=unit, initiative=sheet.initiative)


@dataclass(frozen=True, kw_only=True)
class RollInitiative(Command):
    """For one unit, or with none named for all the sender's units that lack one. Only the GM may roll again."""

    verb = "roll-initiative"
    for_players = True

    unit: Annotated[str, Ref(_("Unit"), optional=True)] = ""

    def check(self, table: Table) -> None:
        table.require_unpaused()
        if not any(self._rolling(table)) or table.state.turn.phase == "over":
            raise Refusal("has-initiative", _("There is nobody left to roll initiative for."))

    def run(self, table: Table) -> None:
        for unit in list(self._rolling(table)):
            table.start(InitiativeRoll(unit=unit.id))

    def _rolling(self, table: Table) -> Iterator[Unit]:
        asked = {each for question in table.state.all(Question).values() for each in question.participants}
        units = [table.own_unit(self.unit)] if self.unit else filter(table.actor.runs, in_the_order(table.state))
        again = bool(self.unit) and table.actor.is_gm
        return (unit for unit in units if unit.id not in asked and (again or initiative_of(unit) is None))


@dataclass(frozen=True, kw_only=True)
class InitiativeRoll(Procedure):
    kind = "homebrew-initiative"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, table: Table) -> None:
        unit, rules = table.state.units[self.unit], house_rules(table.state)
        sheet, purpose = sheet_of(unit), _("Initiative")
        throw = table.roll("initiative", rules.die_count, rules.die_sides, purpose=purpose, by=unit)
        total = throw.total + sheet.initiative_bonus
        table.put(unit := with_sheet(unit, replace(sheet, initiative=float(total))))
        take_place(table, unit)
        bonus = (Modifier(_("bonus"), sheet.initiative_bonus),) if sheet.initiative_bonus else ()
        roll = Roll(
            throw=throw, purpose=purpose, unit=unit.mention, modifiers=bonus, detail=_("%(total)s in all", total=total)
        )
        table.tell(ROLLED, rolls=[roll], unit=unit)


@dataclass(frozen=True, kw_only=True)
class Reorder(Command):
    """Moves a unit so many places later in the order, or with a negative number earlier."""

    verb = "reorder"

    unit: UnitId
    by: Annotated[int, Whole(_("Places"), -1000, 1000)]

    def check(self, table: Table) -> None:
        unit, units = table.unit(self.unit), order_of(table.state).units
        if unit.id not in units:
            raise Refusal("not-in-order", _("%(unit)s has no place in the order.", unit=unit.mention))
        if not 0 <= units.index(unit.id) + self.by < len(units):
            raise Refusal("end-of-order", _("%(unit)s can go no further in the order.", unit=unit.mention))

    def run(self, table: Table) -> None:
        order = order_of(table.state)
        units = [each for each in order.units if each != self.unit]
        units.insert(order.units.index(self.unit) + self.by, self.unit)
        keep(table, replace(order, units=tuple(units)))
        table.tell(REORDERED, to=ONLY_GM, unit=table.unit(self.unit))


@dataclass(frozen=True, kw_only=True)
class SetInitiativeDice(Command):
    verb = "house-rules"

    die_count: Annotated[int, Whole(_("Number of dice"), 1, 10)]
    die_sides: Annotated[int, Whole(_("Sides of each"), 2, 100)]

    def run(self, table: Table) -> None:
        table.put(replace(table.state.battle, house_rules=to_json(self.amend(house_rules(table.state)))))
        table.tell(DICE_CHANGED, dice=f"{self.die_count}d{self.die_sides}")


COMMANDS = (AddUnit, EditSheet, AdjustHp, RollInitiative, Reorder, SetInitiativeDice)
