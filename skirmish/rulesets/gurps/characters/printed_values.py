"""A fighter's statistics as the books print them, for the columns of a roster.

What follows from the fighter, as `sw+1 cut` does from ST, is read as a function of his character and the weapon.
"""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import re
from dataclasses import replace

from skirmish.api import NO, Cells, Column, _, folded
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.characters.weapons import ANY_RANGE, Weapon

MAX_ST = 40
REACH = re.compile(r"(?:[cс]|\d{1,3})(?:[,;-](?:[cс]|[1-9]\d?))*\*?")
YARDS = r"[1-9]\d{0,2}(?:,\d{3})+|\d{1,7}"
RANGE = re.compile(rf"(?:(?:{YARDS})/)?(?P<yards>{YARDS})(?:yds?\.?|yards|jd|ярд\w*)?")
TIMES_ST = r"(?:st)?[x×*х](\d{1,3}(?:[.,]\d{1,2})?)"
MUSCLE_RANGE = re.compile(rf"(?:{TIMES_ST}/)?{TIMES_ST}")
SHOTS = re.compile(r"(?:(?P<held>\d{1,5})(?:\+(?P<chambered>\d))?|t)(?:\(\d{1,3}i?\))?")
ACC = re.compile(r"(\d{1,2})\+\d{1,2}")
PARRY = re.compile(r"(?P<number>[+-]?\d{1,2})(?P<marks>[uf]{0,2})")
HP_LEFT = re.compile(r"(-?\d{1,5})/(\d{1,5})")
MUSCLE_DAMAGE = re.compile(r"(?P<way>sw|thr)(?:ing|ust)?\s*(?P<adds>[+-]\s*\d{1,2})?(?P<rest>[\s(].*)", re.IGNORECASE)


def _tight(text: str) -> str:
    return "".join(text.lower().split())


def hit_points(column: Column, text: str) -> Cells | None:
    """`7/12` is seven left of twelve."""
    match = HP_LEFT.fullmatch(_tight(text))
    if not match or int(match[1]) > int(match[2]):
        return None
    return {"hp": column.read(match[2]), "injury": int(match[2]) - int(match[1])}


def reach(column: Column, text: str) -> Cells | None:
    """Reads a reach or range.

    `C,1` or `2,3*`, where close combat is the next hex. Of `150/1,850` or `x15/x20`, which go by ST, the second.
    """
    text = _tight(text)
    if match := RANGE.fullmatch(text):
        return {column.key: column.read(match["yards"].replace(",", ""))}
    if match := MUSCLE_RANGE.fullmatch(text):
        times = float(match[2].replace(",", "."))
        return {column.key: lambda character, _weapon: max(1, min(ANY_RANGE, int(times * character.st)))}
    if not REACH.fullmatch(text):
        return None
    yards = [column.read(each if each.isdigit() else "1") for each in re.findall(r"\w+", text)]
    return {column.key: max(yards), "least_reach": min(yards)}


def shots(column: Column, text: str) -> Cells | None:
    """Reads the number of shots. `15+1(3)` is fifteen and one in the chamber, and `T(1)` is thrown."""
    if not (match := SHOTS.fullmatch(_tight(text))):
        return None
    return {"shots": column.read(str(int(match["held"] or 1) + int(match["chambered"] or 0)))}


def accuracy(column: Column, text: str) -> Cells | None:
    """Reads Accuracy. `5+2` is the weapon's own and its scope's, which is left to the GM."""
    return {"acc": column.read(match[1])} if (match := ACC.fullmatch(_tight(text))) else None


def parry(column: Column, text: str) -> Cells | None:
    """Reads Parry. `9U` is a score, `0U` and `-1` change the one that follows from the skill, and `No` cannot parry."""
    if not (match := PARRY.fullmatch(_tight(text))):
        return {"parries": False} if folded(text) in NO else None
    number, cells = int(match["number"]), {"unbalanced": "u" in match["marks"]}
    if number == 0:
        return cells
    if match["number"].isdigit():
        return {**cells, "parry": column.read(match["number"])}
    return {**cells, "parry": lambda character, weapon: max(0, (character.parry_with(weapon) or 0) + number)}


def damage(column: Column, text: str) -> Cells | None:
    """Reads damage. `sw+1 cut` and `thr imp` follow from ST."""
    if not (match := MUSCLE_DAMAGE.fullmatch(text)):
        return None
    written = column.read(f"1d{match['adds'] or ''}{match['rest']}")

    def for_fighter(character: Character, _weapon: Weapon) -> object:
        if not 1 <= character.st <= MAX_ST:
            refusal = column.input.fault(_("write the dice, unless ST is from 1 to %(limit)s", limit=MAX_ST))
            refusal.field = column.key
            raise refusal
        dice, adds = (swing if match["way"].lower() == "sw" else thrust)(character.st)
        return replace(written, dice=dice, adds=adds + written.adds)

    return {"damage": for_fighter}


def thrust(st: int) -> tuple[int, int]:
    """Thrust damage for a ST.

    Dice and adds. Each two points of ST add one, and the adds run from -1 to +2 before the next die.
    """
    return _dice((st - 11) // 2)


def swing(st: int) -> tuple[int, int]:
    """Swing damage for a ST. Dice and adds. From ST 9 to 27 each point adds one."""
    return _dice((st - 9) // 2 if st < 9 else min(st, 27) - 9 + max(0, st - 27) // 2)


def _dice(steps: int) -> tuple[int, int]:
    """So many steps above 1d-1."""
    more_dice = max(0, steps // 4)
    return 1 + more_dice, steps - 4 * more_dice - 1
