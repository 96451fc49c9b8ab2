"""Freeform's sheets in rosters, on cards and between battles."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import re
from dataclasses import asdict, replace

from skirmish.api import Card, Casualties, Cells, Column, Json, Roster, Track, _, from_json, inputs_of
from skirmish.rulesets.freeform.commands.sheets import EditSheet
from skirmish.rulesets.freeform.sheet import Sheet

INPUTS = inputs_of(EditSheet)
DICE = r"(\d{1,3})\s?[dkдк](\d{1,3})\s?([+-]\s?\d{1,4})?"
HP_PRINTED = re.compile(
    rf"(?P<left>-?\d+)\s?(?:/|of|z|из|\((?=\d+\)))\s?(?P<full>\d+)\)?|(?:{DICE}\s?\()?(?P<plain>\d+)\)?\s?(?:hp|pw|pż|хп|оз)?",
    re.IGNORECASE,
)


def _hit_points(column: Column, text: str) -> Cells | None:
    """`7/12` and `7 (12)` are current and full, `2d6 (7)` is 7, and dice alone are their average."""
    if dice := re.fullmatch(DICE, text, re.IGNORECASE):
        average = int(dice[1]) * (int(dice[2]) + 1) // 2 + int("".join((dice[3] or "0").split()))
        return {column.key: column.read(str(max(1, average)))}
    if not (match := HP_PRINTED.fullmatch(text)):
        return None
    if match["plain"]:
        return {column.key: column.read(match["plain"])}
    return {key: INPUTS[key].read(match[group]) for key, group in (("hp", "left"), ("max_hp", "full"))}


COLUMNS = (
    Column(
        "hp",
        INPUTS["hp"],
        "HP, Current HP, HP current, Cur HP, Current hit points, HP left, Aktualne PW, Aktualne PŻ, Текущие ОЗ, "
        "Текущие ХП, Текущие хиты",
        loosely="HP, Hit points, Health, Hits, Life, Avg HP, Average HP, PW, PŻ, Punkty życia, Punkty wytrzymałości, "
        "Żywotność, ОЗ, ХП, Хиты, Здоровье, Очки здоровья, Current/Max HP, HP current/max, HP cur/max",
        printed=_hit_points,
    ),
    Column(
        "max_hp",
        INPUTS["max_hp"],
        "Max HP, HP max, Maximum HP, Full HP, Total HP, Max hit points, Hit point maximum, Max health, Maks. PW, "
        "Maks. PŻ, Pełne punkty życia, Макс. ОЗ, Макс. ХП, Максимум хитов, Максимум здоровья",
        loosely="HP, Hit points, PW, PŻ, ОЗ, ХП, Хиты",
        printed=_hit_points,
    ),
    Column(
        "initiative", INPUTS["initiative"], "Initiative, Init, Inicjatywa, Инициатива", if_signed="initiative_bonus"
    ),
    Column(
        "initiative_bonus",
        INPUTS["initiative_bonus"],
        "Initiative bonus, Init bonus, Initiative modifier, Initiative mod, Init modifier, Init mod, "
        "Premia do inicjatywy, Modyfikator inicjatywy, Бонус инициативы, Модификатор инициативы",
    ),
    Column("conditions", INPUTS["conditions"], "Conditions, Condition, Stany, Stan, Состояния, Состояние"),
)


class FreeformRoster(Roster[Sheet]):
    columns = COLUMNS
    essentials = (("hp", "max_hp"),)
    hallmarks = "AC, Armor class, Armour class, Challenge, Challenge rating, Hit dice, CON, WIS, KP, КД, КБ"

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
