"""Weapons in a roster, as the books print them."""

import pytest

from skirmish.formats.rosters.reader import read_roster
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.characters.printed_values import swing, thrust
from skirmish.rulesets.gurps.characters.weapons import ANY_RANGE, Damage

ROSTER = RULESETS["gurps"].roster


def armed(titles, cells):
    return read_roster(f"Name;ST;Weapon;Weapon skill;{titles}\nGuard;13;Arm;14;{cells}".encode(), "gurps")


@pytest.mark.parametrize(
    ("titles", "cells", "read"),
    [
        ("Reach", "C, 1", {"kind": "melee", "least_reach": 1, "reach": 1}),
        ("Reach", "2,3*", {"kind": "melee", "least_reach": 2, "reach": 3}),
        ("Reach", "1–7*", {"least_reach": 1, "reach": 7}),
        ("Reach;Range;Damage", "-;150/1,850;2d+2 pi", {"kind": "gun", "reach": 1850}),
        ("Damage;Reach", "1d pi+;C", {"kind": "melee", "reach": 1}),
        ("Zasięg;Damage", "150;2d+2 pi", {"kind": "gun", "reach": 150}),
        ("Range;Damage", "×15/×20;thr+2 imp", {"kind": "missile", "reach": 260, "damage": Damage(1, 2, "imp")}),
        ("Weapon kind;Reach;Range", "thrown;1;20", {"kind": "missile", "reach": 20}),
        ("Shots;Acc;Bulk;Range", "15+1(3);5+2;-2*;100", {"shots": 16, "acc": 5, "bulk": -2}),
        ("Shots;Range", "T(1);x1/x1.5", {"shots": 1, "reach": 19}),
        ("Parry", "9U", {"parry": 9, "unbalanced": True}),
        ("Parry", "0F", {"parry": None, "unbalanced": False}),
        ("Parry", "-1", {"parry": 9}),
        ("Parry", "No", {"parries": False}),
        ("Damage", "1k+2 cut", {"damage": Damage(1, 2, "cut")}),
        ("Damage", "sw+1 cut", {"damage": Damage(2, 0, "cut")}),
        ("Damage", "6dx2 cr ex", {"damage": Damage(6, 0, "cr", 2, effects="ex")}),
        ("Damage", "4d [2d] cr ex", {"damage": Damage(4, 0, "cr", effects="ex [2d]")}),
        ("Damage", "3d+1 cr dkb", {"damage": Damage(3, 1, "cr", effects="dkb")}),
        ("Damage", "2d fat", {"damage": Damage(2, 0, "fat")}),
        ("Damage", "3 cut", {"damage": Damage(0, 3, "cut")}),
    ],
)
def test_a_printed_value_is_read_and_comes_back_from_an_export(titles, cells, read):
    reading = armed(titles, cells)
    reading.require_valid()
    (weapon,) = ROSTER.sheet(reading.units[0].sheet).character.weapons
    assert {key: getattr(weapon, key) for key in read} == read
    assert read_roster(write_roster(ROSTER, reading.units)).units == reading.units


@pytest.mark.parametrize(("cell", "injury"), [("7/12", 5), ("12 / 12", 0), ("-3/12", 15)])
def test_hit_points_left_and_full_may_share_a_cell(cell, injury):
    fighter = ROSTER.sheet(armed("HP", cell).units[0].sheet)
    assert (fighter.character.hp, fighter.injury) == (12, injury)


@pytest.mark.parametrize(("title", "cell"), [("Weapon kind", "gun"), ("Damage", "2d+2 pi")])
def test_a_gun_with_no_range_reaches_anywhere_and_says_so(title, cell):
    reading = armed(title, cell)
    assert ROSTER.sheet(reading.units[0].sheet).character.weapons[0].reach == ANY_RANGE
    assert [*map(in_english, reading.warnings)] == ["Guard: Arm has no range, so no limit is enforced."]


@pytest.mark.parametrize(
    ("titles", "cells", "fault"),
    [("Reach;Range", "1;20", "one row for its Reach"), ("Damage", "2d cut + 1d burn", "write dice and a type")],
)
def test_what_could_be_misread_is_a_fault(titles, cells, fault):
    assert fault in in_english(armed(titles, cells).faults[0])


@pytest.mark.parametrize(
    ("st", "thrusts", "swings"),
    [
        (1, (1, -6), (1, -5)),
        (8, (1, -3), (1, -2)),
        (10, (1, -2), (1, 0)),
        (13, (1, 0), (2, -1)),
        (19, (2, -1), (3, 1)),
        (28, (3, -1), (5, 1)),
        (40, (4, 1), (7, -1)),
    ],
)
def test_damage_follows_from_st(st, thrusts, swings):
    assert (thrust(st), swing(st)) == (thrusts, swings)


def test_fatigue_costs_no_hit_points():
    assert Damage(2, 0, "fat").injury(7, 0) == 0
