"""Freeform's sheets in rosters, on cards and between battles."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

from dataclasses import asdict, replace

from skirmish.rules.command import inputs_of
from skirmish.rules.homebrew.commands import EditSheet
from skirmish.rules.homebrew.sheet import Sheet
from skirmish.rules.record import Json, from_json
from skirmish.rules.roster import Card, Casualties, Cells, Column, Roster, Track
from skirmish.rules.words import _

INPUTS = inputs_of(EditSheet)
HEADINGS = {
    "hp": "HP, Current HP, Health, PW, PŻ, Punkty życia, Punkty wytrzymałości, ОЗ, ХП, Хиты, Здоровье, Очки здоровья",
    "max_hp": "Max HP, HP max, Maximum HP, Full HP, Maks. PW, Maks. PŻ, Pełne punkty życia, "
    "Макс. ОЗ, Макс. ХП, Максимум хитов, Максимум здоровья",
    "initiative": "Initiative, Init, Inicjatywa, Инициатива",
    "initiative_bonus": "Initiative bonus, Init bonus, Premia do inicjatywy, Бонус инициативы",
    "conditions": "Conditions, Condition, Stany, Stan, Состояния, Состояние",
}


class FreeformRoster(Roster[Sheet]):
    columns = tuple(Column(key, INPUTS[key], headings) for key, headings in HEADINGS.items())

    def sheet(self, data: Json) -> Sheet:
        return from_json(data, Sheet)

    def read(self, cells: Cells) -> Sheet:
        """Either figure for hit points stands for both."""
        full = cells.get("max_hp", max(1, cells.get("hp", Sheet.max_hp)))
        return Sheet(**{"hp": full, "max_hp": full, **cells})

    def write(self, sheet: Sheet) -> Cells:
        return asdict(sheet)

    def rested(self, sheet: Sheet) -> Sheet:
        return replace(sheet, initiative=None)

    def healed(self, sheet: Sheet) -> Sheet:
        return replace(self.rested(sheet), hp=sheet.max_hp, conditions="")

    def casualties(self, sheet: Sheet) -> Casualties:
        return Casualties(wounded=int(0 < sheet.hp < sheet.max_hp), out=int(sheet.hp <= 0))

    def card(self, sheet: Sheet, house_rules: Json) -> Card:
        return Card(
            condition=_("%(left)s of %(full)s HP", left=sheet.hp, full=sheet.max_hp),
            stats=((_("Full hit points"), sheet.max_hp), (_("Initiative bonus"), sheet.initiative_bonus)),
            tracks=(Track.of_points(_("Hit points"), sheet.max_hp, sheet.max_hp - sheet.hp),),
            lines=(sheet.conditions,) * bool(sheet.conditions),
        )
