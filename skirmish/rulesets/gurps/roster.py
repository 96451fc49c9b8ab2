"""Fighters in rosters, on cards and between battles."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

from dataclasses import replace

from skirmish.api import (
    Card,
    Casualties,
    Cells,
    Column,
    Json,
    Listing,
    Malformed,
    Phrase,
    Roster,
    Text,
    Track,
    Value,
    Whole,
    _,
    from_json,
    inputs_of,
)
from skirmish.rulesets.gurps.characters import printed_values
from skirmish.rulesets.gurps.characters.character import MAX_HP, MAX_WEAPONS, Character
from skirmish.rulesets.gurps.characters.weapons import ANY_RANGE, Damage, Weapon, WeaponKind
from skirmish.rulesets.gurps.commands.sheets import EditWeapon, Statistics
from skirmish.rulesets.gurps.display import open_numbers
from skirmish.rulesets.gurps.sheet import Fighter

SKILLS_ON_A_CARD = 16
LONGEST_MELEE_REACH = 10
# Other games give a speed in feet, such as 30.
USUAL = {"speed": 15, "move": 15}
PRINTED = {
    "hp": printed_values.hit_points,
    "damage": printed_values.damage,
    "reach": printed_values.reach,
    "acc": printed_values.accuracy,
    "shots": printed_values.shots,
    "parry": printed_values.parry,
}

STATISTICS = {
    "st": "ST, Strength, Siła, СЛ, Сила",
    "dx": "DX, Dexterity, Zręczność, ZR, ЛВ, Ловкость",
    "iq": "IQ, Intelligence, Inteligencja, ИН, Интеллект",
    "ht": "HT, Health, Zdrowie, ZD, ЗД, Здоровье",
    "per": "Per, Perception, Percepcja, Восприятие",
    "will": "Will, Wola, Воля",
    "hp": "HP, Hit points, PW, PŻ, ЕЖ, ОЗ",
    "dr": "DR, Damage Resistance, Pancerz, СП, Броня",
    "speed": "Basic Speed, Szybkość, Szybkość bazowa, Базовая скорость, Скорость",
    "move": "Basic Move, Ruch, Ruch bazowy, Базовое движение, Движение, Перемещение",
    "dodge": "Dodge, Unik, Уклонение",
    "block": "Block, Blok, Блок",
    "combat_reflexes": "Combat Reflexes, Refleks bojowy, Боевые рефлексы",
    "enhanced_time_sense": "Enhanced Time Sense, Wyostrzone poczucie czasu, Улучшенное чувство времени",
    "altered_time_rate": "Altered Time Rate, Zmienione tempo czasu, Изменённое течение времени",
    "high_pain_threshold": "High Pain Threshold, High Pain Tolerance, Wysoki próg bólu, Высокий болевой порог",
    "skills": "Skills, Umiejętności, Умения, Навыки",
    "bonuses_included": "Bonuses included, Premie wliczone, Бонусы учтены",
}
WEAPON = {
    "usage": "Usage, Użycie, Применение",
    "kind": "Weapon kind, Weapon type, Rodzaj broni, Тип оружия",
    "skill": "Weapon skill, Skill level, Umiejętność, Умение, Навык",
    "damage": "Damage, Dmg, Obrażenia, Урон, Повреждения",
    "reach": "Reach, Zasięg, Досягаемость",
    "least_reach": "Least reach, Najmniejszy zasięg, Наименьшая досягаемость",
    "acc": "Acc, Accuracy, Celność, Точность",
    "bulk": "Bulk, Poręczność, Громоздкость",
    "shots": "Shots, Strzały, Выстрелы",
    "fired": "Fired, Wystrzelone, Израсходовано",
    "parries": "Can parry, Paruje, Парирует",
    "parry": "Parry, Parowanie, Парирование",
    "unbalanced": "Unbalanced, Niewyważona, Несбалансированное",
    "shield_block": "Shield block, Blok tarczą, Блок щитом",
    "defence_bonus": "Defense Bonus, DB, Premia do obrony, Бонус защиты",
    "defaults": "Follows skills, Zależy od umiejętności, Зависит от умений",
    "fast_draw": "Fast-Draw, Szybkie dobywanie, Быстрое выхватывание",
    "carry": "Carried, Noszona, Ношение",
}
WORDS = {
    "melee": "biała, wręcz, холодное, контактное, ближнего боя",
    "gun": "palna, palna lub energetyczna, огнестрельное, огнестрельное или лучевое",
    "missile": "bow, thrown, miotana, łuk lub miotana, метательное, лук или метательное",
    "ready": "gotowa, наготове",
    "holstered": "w kaburze, schowana, в кобуре, зачехлено",
    "dropped": "upuszczona, брошено",
}


class GurpsRoster(Roster[Fighter]):
    columns = (
        *(
            Column(key, inputs_of(Statistics)[key], headings, printed=PRINTED.get(key), usual=USUAL.get(key))
            for key, headings in STATISTICS.items()
        ),
        Column("injury", Whole(_("Injury"), 0, 100 * MAX_HP), "Injury, Rany, Раны"),
        Column("weapon", Text(_("Weapon")), "Weapon, Broń, Оружие", repeats=True),
        *(
            Column(key, inputs_of(EditWeapon)[key], headings, WORDS, repeats=True, printed=PRINTED.get(key))
            for key, headings in WEAPON.items()
        ),
        Column(
            "range",
            Whole(_("Range"), 1, ANY_RANGE),
            "Range, Max range, Donośność, Дальность",
            repeats=True,
            printed=printed_values.reach,
        ),
    )
    essentials = (("st",), ("dx",), ("iq",), ("ht",))

    def sheet(self, data: Json) -> Fighter:
        return from_json(data, Fighter)

    def read(self, cells: Cells) -> Fighter:
        character = Character(**{key: cells[key] for key in STATISTICS if key in cells})
        return Fighter(character=character, injury=cells.get("injury", 0))

    def extend(self, sheet: Fighter, cells: Cells) -> Fighter:
        if "weapon" not in cells:
            raise Malformed("bad-field", _("Give the weapon a name."), "weapon")
        character = sheet.character
        weapon = _weapon(character, cells)
        if weapon.is_ranged and not cells.keys() & {"reach", "range"}:
            doubt = _("%(weapon)s has no range, so no limit is enforced.", weapon=weapon.label)
            character = replace(character, warnings=(*character.warnings, doubt))
        if weapon.least_reach > weapon.reach:
            raise Malformed("bad-field", _("The least reach cannot be more than the reach."), "least_reach")
        if character.weapon(weapon.label):
            raise Malformed("bad-field", _("There is such a weapon already. Give it another way of use."), "weapon")
        if len(character.weapons) >= MAX_WEAPONS:
            raise Malformed("limit", _("A sheet holds at most %(limit)s weapons.", limit=MAX_WEAPONS), "weapon")
        return replace(sheet, character=replace(character, weapons=(*character.weapons, weapon)))

    def doubts(self, sheet: Fighter) -> tuple[Phrase, ...]:
        return sheet.character.warnings

    def write(self, sheet: Fighter) -> Cells:
        return {key: getattr(sheet.character, key) for key in STATISTICS} | {"injury": sheet.injury}

    def extensions(self, sheet: Fighter) -> list[Cells]:
        return [{"weapon": each.name} | {key: getattr(each, key) for key in WEAPON} for each in sheet.character.weapons]

    def rested(self, sheet: Fighter) -> Fighter:
        """He is awake and on his feet, has reloaded, and has picked up what he dropped."""
        weapons = tuple(
            replace(each, fired=0, carry="holstered" if each.carry == "dropped" else each.carry)
            for each in sheet.character.weapons
        )
        return Fighter(character=replace(sheet.character, weapons=weapons, warnings=()), injury=sheet.injury)

    def healed(self, sheet: Fighter) -> Fighter:
        return replace(self.rested(sheet), injury=0)

    def casualties(self, sheet: Fighter) -> Casualties:
        return Casualties(wounded=int(sheet.injury > 0 and not sheet.senseless), out=int(sheet.senseless))

    def card(self, sheet: Fighter, house_rules: Json) -> Card:
        numbers, full = open_numbers(sheet), sheet.character.full_hp
        best = sorted(numbers.skills, key=lambda skill: -skill[1])[:SKILLS_ON_A_CARD]
        lines: list[Value] = [
            _("%(weapon)s: %(statistics)s", weapon=label, statistics=statistics)
            for label, _carry, statistics in numbers.weapons
        ]
        lines += [Listing(tuple(f"{name} {level}" for name, level in best))] * bool(best)
        return Card(
            condition=_("%(left)s of %(full)s HP", left=numbers.hp_left, full=full),
            kind=Listing(numbers.traits) if numbers.traits else "",
            stats=(*numbers.attributes, (_("HP"), full), *numbers.vitals),
            tracks=(
                Track.of_points(_("Hit points"), full, sheet.injury),
                Track.of_points(_("Below zero"), full, sheet.injury - full),
            ),
            lines=tuple(lines),
        )


def _weapon(character: Character, cells: Cells) -> Weapon:
    """The weapon in a roster's row. A sheet keeps one figure, which is a melee weapon's Reach and any other's Range."""
    given = {key: cells[key] for key in WEAPON if key in cells}
    if "kind" not in cells and {"reach", "range"} <= cells.keys():
        raise Malformed("bad-field", _("Give the weapon one row for its Reach and another for its Range."), "range")
    given["kind"] = cells.get("kind") or _kind(cells)
    if given["kind"] == "melee":
        given["reach"] = cells.get("reach", cells.get("range", 1))
    else:
        given["reach"] = cells.get("range", cells.get("reach", ANY_RANGE))
    plain = Weapon(name=cells["weapon"], **{key: value for key, value in given.items() if not callable(value)})
    return replace(plain, **{key: derive(character, plain) for key, derive in given.items() if callable(derive)})


def _kind(cells: Cells) -> WeaponKind:
    """The kind of weapon in a row.

    Ranged if it has what only those have. Then a gun, unless it goes by ST, or cuts, impales or crushes.
    Piercing damage with no Reach is taken for a bullet's.
    """
    yards, damage = cells.get("range", cells.get("reach", 1)), cells.get("damage")
    if callable(yards):
        return "missile"
    if isinstance(damage, Damage) and damage.kind.startswith("pi") and "reach" not in cells:
        return "gun"
    if yards <= LONGEST_MELEE_REACH and not cells.keys() & {"acc", "bulk", "shots"}:
        return "melee"
    return "missile" if callable(damage) or (damage and damage.kind in ("cut", "imp", "cr")) else "gun"
