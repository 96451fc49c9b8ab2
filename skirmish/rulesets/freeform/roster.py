"""Freeform's sheets in rosters, on cards and between battles."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import re
from dataclasses import replace

from skirmish.api import (
    UNIT_SIZE,
    Card,
    Casualties,
    Cells,
    Column,
    Json,
    Length,
    Phrase,
    Roster,
    Track,
    Value,
    _,
    from_json,
    inputs_of,
)
from skirmish.rulesets.freeform.commands.saved_attacks import SaveAttack, with_attack
from skirmish.rulesets.freeform.commands.sheets import EditSheet
from skirmish.rulesets.freeform.sheet import SavedAttack, Sheet

INPUTS = inputs_of(EditSheet) | inputs_of(SaveAttack)
LENGTH = re.compile(r"\d+(?:[.,]\d+)?\s?(?:[^\W\d]+|['′’])")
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


def _speed(column: Column, text: str) -> Cells | None:
    """Of `30 ft., fly 60 ft.` the first counts, unless it is 0."""
    speeds = (column.read(each) for each in LENGTH.findall(text))
    return {column.key: next(filter(None, speeds), 0)} if LENGTH.search(text) else None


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
    UNIT_SIZE,
    Column(
        "speed_m",
        INPUTS["speed_m"],
        "Speed (m), Speed, Speed ft, Speed feet, Walking speed, Szybkość, Prędkość, Скорость",
        loosely="Move, Movement, Walk, Ruch, Движение, Перемещение",
        printed=_speed,
        is_extra=True,
    ),
    Column(
        "defence",
        INPUTS["defence"],
        "Defence, Defense, AC, Armor class, Armour class, Obrona, KP, Klasa pancerza, Защита, КД, КБ, Класс доспеха, "
        "Класс брони",
        is_extra=True,
    ),
    Column("temp_hp", INPUTS["temp_hp"], "Temp HP, Temporary HP, Tymczasowe PW, Временные хиты", is_extra=True),
    Column("notes", INPUTS["notes"], "Notes, Note, Notatki, Uwagi, Заметки, Примечания", is_extra=True),
    Column("attack", INPUTS["attack"], "Attack, Atak, Атака", repeats=True, if_signed="to_hit", is_extra=True),
    Column("to_hit", INPUTS["to_hit"], "To hit, Attack bonus, Trafienie, Попадание", repeats=True, is_extra=True),
    Column("damage", INPUTS["damage"], "Damage, Obrażenia, Урон", repeats=True, is_extra=True),
    Column(
        "range_m", INPUTS["range_m"], "Attack range (m), Zasięg ataku, Дальность атаки", repeats=True, is_extra=True
    ),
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

    def extend(self, sheet: Sheet, cells: Cells) -> Sheet:
        name = cells.get("attack") or f"#{len(sheet.attacks) + 1}"
        to_hit = cells.get("to_hit", SavedAttack.to_hit)
        attack = SavedAttack(name, to_hit, cells.get("damage") or "", cells.get("range_m"))
        return replace(sheet, attacks=with_attack(sheet.attacks, attack))

    def write(self, sheet: Sheet) -> Cells:
        own = (column.key for column in COLUMNS if not column.repeats and column is not UNIT_SIZE)
        return {key: getattr(sheet, key) for key in own}

    def extensions(self, sheet: Sheet) -> list[Cells]:
        return [
            {"attack": each.name, "to_hit": each.to_hit, "damage": each.damage or None, "range_m": each.range_m}
            for each in sheet.attacks
        ]

    def rested(self, sheet: Sheet) -> Sheet:
        lasting = tuple(each for each in sheet.named_conditions if each.turns is None)
        return replace(sheet, initiative=None, group="", named_conditions=lasting)

    def healed(self, sheet: Sheet) -> Sheet:
        return replace(self.rested(sheet), hp=sheet.max_hp, temp_hp=0, conditions="", named_conditions=())

    def casualties(self, sheet: Sheet) -> Casualties:
        return Casualties(wounded=int(0 < sheet.hp < sheet.max_hp), out=int(sheet.hp <= 0))

    def card(self, sheet: Sheet, house_rules: Json) -> Card:
        stats: list[tuple[Phrase, Value]] = [(_("Full hit points"), sheet.max_hp)]
        stats.append((_("Initiative bonus"), sheet.initiative_bonus))
        if sheet.defence is not None:
            stats.append((_("Defence"), sheet.defence))
        if sheet.speed_m is not None:
            stats.append((_("Speed"), Length(sheet.speed_m)))
        return Card(
            condition=_("%(left)s of %(full)s HP", left=sheet.hp, full=sheet.max_hp),
            stats=tuple(stats),
            tracks=(Track.of_points(_("Hit points"), sheet.max_hp, sheet.max_hp - sheet.hp),),
            lines=tuple(filter(None, (*(each.summary for each in sheet.attacks), sheet.conditions, sheet.notes))),
        )
