"""Heroes and squads in rosters, on cards and between battles."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import ClassVar

from skirmish.api import (
    Box,
    Card,
    Casualties,
    Cells,
    Choice,
    Column,
    Flag,
    Json,
    Listing,
    Malformed,
    Phrase,
    Roster,
    Track,
    Whole,
    _,
    from_json,
)
from skirmish.rulesets.monastyr.commands import muster
from skirmish.rulesets.monastyr.house_rules import HouseRules
from skirmish.rulesets.monastyr.sheet import ATTRIBUTES, FIREARMS, MAX_MEN, PROFESSIONS, Hero, Squad
from skirmish.rulesets.monastyr.troops import TROOPS

KINDS = {
    "hero": "bohater, герой",
    "infantry": "squad, oddział, piechota, mięso armatnie, отряд, пехота",
    "cavalry": "konnica, jazda, kawaleria, конница, кавалерия",
    "knights": "rycerze, karyjscy rycerze, рыцари, карийские рыцари",
    "orcs": "orc, orkowie, orki, орки",
    "elves": "elf, elfy, elfowie, эльфы",
    "wolves": "wolf, wilki, волки",
}
ARMS = {
    "none": "no, brak, nie, bez broni palnej, нет, без огнестрела",
    "pistol": "pistols, pistolet, pistolety, пистолет, пистолеты",
    "musket": "muskets, muszkiet, muszkiety, мушкет, мушкеты",
}
CALLINGS = {
    "officer": "oficer, офицер",
    "soldier": "żołnierz, солдат",
    "inquisitor": "inkwizytor, инквизитор",
    "priest": "ksiądz, kapłan, священник",
    "other": "inna, inny, другая, другое",
}
KIND = Choice(_("Kind"), {"hero": _("Hero"), **muster.KIND.options})
WOUNDS = Whole(_("Difficulty from wounds"), 0, 100)
COLUMNS = (
    Column("kind", KIND, "Kind, Type, Troops, Rodzaj, Typ, Тип, Вид, Род войск", KINDS),
    Column("men", Whole(_("Men"), 1, MAX_MEN), "Men, Size, Liczebność, Ludzie, Liczba, Численность, Бойцы, Люди"),
    Column("fencing", muster.FENCING, "Fencing, Fechtunek, Фехтование"),
    Column("shooting", muster.SHOOTING, "Shooting, Strzelanie, Стрельба"),
    Column("endurance", muster.ENDURANCE, "Endurance, Wytrwałość, Wytrzymałość, Выносливость, Стойкость"),
    Column("composure", muster.COMPOSURE, "Composure, Opanowanie, Самообладание"),
    Column("firearm", muster.FIREARM, "Firearm, Broń palna, Broń, Огнестрельное оружие, Оружие", ARMS),
    Column("wounded", Whole(_("Wounded"), 0, MAX_MEN), "Wounded, Ranni, Раненые"),
    Column("out", Whole(_("Out"), 0, MAX_MEN), "Out, Wyeliminowani, Straty, Выбывшие, Потери"),
    Column("profession", muster.PROFESSION, "Profession, Profesja, Профессия", CALLINGS),
    Column("reflex", muster.REFLEX, "Reflex, Refleks, Рефлекс, Реакция"),
    Column("authority", muster.AUTHORITY, "Authority, Autorytet, Авторитет"),
    Column("pistol_skill", muster.PISTOL_SKILL, "Pistol skill, Pistol, Pistolet, Пистолет"),
    Column("musket_skill", muster.MUSKET_SKILL, "Musket skill, Musket, Muszkiet, Мушкет"),
    Column("drilled", muster.DRILLED, "Ucz się pan!"),
    Column("commands_afar", Flag(_("Commands from afar")), "Commands from afar, Komendy z daleka, Командует издали"),
    Column("wounds", WOUNDS, "Wounds, Rany, PT, PT z ran, Раны, Сложность от ран"),
)
SQUAD_STATS = ("fencing", "shooting", "endurance", "composure")
SQUAD_KEYS = ("kind", "men", *SQUAD_STATS, "firearm", "wounded", "out")
HERO_KEYS = tuple(each.name for each in fields(Hero) if each.name not in ("role", "loaded"))


class MonastyrRoster(Roster[Hero | Squad]):
    columns = COLUMNS
    essentials = (("fencing",), ("endurance",), ("composure",))
    starters: ClassVar[Mapping[str, tuple[Phrase, Cells]]] = {
        "squad": (_("New squad"), {"kind": "infantry"}),
        "hero": (_("New hero"), {"kind": "hero"}),
    }

    def sheet(self, data: Json) -> Hero | Squad:
        return from_json(data, Hero) if data.get("role") == "hero" else from_json(data, Squad)

    def read(self, cells: Cells) -> Hero | Squad:
        """A row of no stated kind is infantry if it has several men, and otherwise a hero."""
        kind = cells.get("kind", "infantry" if cells.get("men", 1) > 1 else "hero")
        if kind == "hero":
            return _hero({key: value for key, value in cells.items() if key != "kind" and (key, value) != ("men", 1)})
        return _squad({**cells, "kind": kind})

    def write(self, sheet: Hero | Squad) -> Cells:
        if isinstance(sheet, Hero):
            return {"kind": "hero"} | {key: getattr(sheet, key) for key in HERO_KEYS}
        return {key: getattr(sheet, "size" if key == "men" else key) for key in SQUAD_KEYS}

    def is_manned(self, sheet: Hero | Squad) -> bool:
        return isinstance(sheet, Hero) or sheet.standing > 0

    def rested(self, sheet: Hero | Squad) -> Hero | Squad:
        """The men who are out stay behind."""
        if isinstance(sheet, Hero):
            return replace(sheet, loaded=True)
        left = _squad({**self.write(sheet), "men": sheet.standing, "out": 0})
        return replace(left, absent=_full_strength(sheet) - sheet.standing)

    def healed(self, sheet: Hero | Squad) -> Hero | Squad:
        if isinstance(sheet, Hero):
            return replace(sheet, loaded=True, wounds=0)
        return _squad({**self.write(sheet), "men": _full_strength(sheet), "wounded": 0, "out": 0})

    def casualties(self, sheet: Hero | Squad) -> Casualties:
        if isinstance(sheet, Hero):
            return Casualties(wounded=int(sheet.wounds > 0), out=0)
        return Casualties(sheet.wounded, sheet.out)

    def card(self, sheet: Hero | Squad, house_rules: Json) -> Card:
        rules = from_json(house_rules, HouseRules)
        if isinstance(sheet, Hero):
            return _hero_card(sheet, rules)
        counts: dict[Box, int] = {"fresh": sheet.fresh, "wounded": sheet.wounded, "out": sheet.out}
        boxes = tuple(box for box, count in counts.items() for _man in range(count))
        state = [_("%(number)s standing", number=sheet.standing)]
        state += [_("%(number)s wounded", number=sheet.wounded)] * bool(sheet.wounded)
        return Card(
            condition=Listing(tuple(state)),
            kind=Listing((sheet.troops.name, FIREARMS[sheet.firearm])),
            stats=tuple((ATTRIBUTES[key], getattr(sheet, key)) for key in SQUAD_STATS),
            tracks=(Track(_("One stroke is wounded, a cross is out"), boxes),),
            lines=sheet.traits(rules),
        )


def _hero(cells: Cells) -> Hero:
    _require_only(cells, HERO_KEYS, _("This is for squads, and this unit is a hero."))
    return Hero(**{key: cells[key] for key in HERO_KEYS if key in cells})


def _full_strength(squad: Squad) -> int:
    return max(squad.size, min(MAX_MEN, squad.size + squad.absent))


def _squad(cells: Cells) -> Squad:
    """The squad in a roster's row. A statistic left blank is the middle of the range for its kind of troops."""
    _require_only(cells, SQUAD_KEYS, _("This is for heroes, and this unit is a squad."))
    troops, rules = TROOPS[cells["kind"]], HouseRules()
    composure = troops.composure or (rules.infantry_composure_low, rules.infantry_composure_high)
    spans = (troops.fencing, troops.shooting or (0, 0), troops.endurance, composure)
    usual: Json = {key: sum(span) // 2 for key, span in zip(SQUAD_STATS, spans, strict=True)}
    squad = Squad(**usual | {key: cells[key] for key in SQUAD_KEYS if key in cells and key != "men"})
    fresh = cells.get("men", muster.USUAL_SQUAD) - squad.wounded - squad.out
    if fresh < 0:
        raise Malformed(
            "bad-field", _("More are wounded or out than there are men."), "out" if squad.out else "wounded"
        )
    if not fresh + squad.wounded:
        raise Malformed("bad-field", _("A squad needs at least one man standing."), "out")
    muster.require_fit_firearm(squad)
    return replace(squad, fresh=fresh)


def _require_only(cells: Cells, keys: tuple[str, ...], reason: Phrase) -> None:
    for key, value in cells.items():
        if value and key not in keys:
            raise Malformed("bad-field", reason, key)


def _hero_card(hero: Hero, rules: HouseRules) -> Card:
    skills = _("Pistol skill %(pistol)s, musket skill %(musket)s.", pistol=hero.pistol_skill, musket=hero.musket_skill)
    if rules.ignore_wound_penalties:
        hurt, track = _("wounded"), _("Wounds in all")
    else:
        hurt, track = _("wounded, difficulty %(total)s", total=hero.wounds), _("Difficulty from wounds")
    return Card(
        condition=hurt if hero.wounds else _("unhurt"),
        kind=Listing(
            (_("Hero") if hero.profession == "other" else PROFESSIONS[hero.profession], FIREARMS[hero.firearm])
        ),
        stats=tuple((name, getattr(hero, key)) for key, name in ATTRIBUTES.items()),
        tracks=(Track.of_points(track, rules.hero_out_at, hero.wounds),),
        lines=(skills, *(_("Has “Ucz się pan!”, and so acts first."),) * hero.goes_first),
    )
