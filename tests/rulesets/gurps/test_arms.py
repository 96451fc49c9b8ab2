"""Shields, unbalanced weapons, and the skills that weapons follow."""

import pytest

from tests.rulesets.gurps.fights import HIT, MISS, PASS, PISTOL, SWORD, Fight

AXE = {"name": "Axe", "skill": 12, "damage": "2d cut", "unbalanced": 1}
HEATER = {"name": "Heater", "skill": 12, "damage": "1d cr", "parries": 0, "defence_bonus": 2}


def beset(*weapons, **numbers):
    """The orc acts first, and then the two who stand in front of him."""
    fight = Fight().fighter("Orc", "red", 4, 4, *weapons, speed=5, **numbers)
    return fight.fighter("Ann", "blue", 3, 4, SWORD, speed=4).fighter("Bo", "blue", 3, 5, SWORD, speed=3).start()


def defences(fight):
    """Those that the orc is offered against whoever is acting, without the odds."""
    fight.do("attack", unit=fight.acting[0], target="Orc", dice=HIT)
    return {label.partition(" (")[0] for value, label in fight.options().items() if value != "none"}


def test_a_shield_in_hand_blocks_and_adds_to_every_defence():
    assert defences(beset(AXE, HEATER).end_turn()) == {"Dodge 10", "Parry with Axe 11", "Block 11"}


@pytest.mark.parametrize("numbers", [{}, {"skills": "Shield 12"}, {"block": 9}], ids=str)
@pytest.mark.parametrize("shield", [HEATER, HEATER | {"name": "Small shield", "defence_bonus": 0}], ids=["DB", "name"])
@pytest.mark.parametrize("carry", ["dropped", "holstered", None])
def test_a_shield_out_of_hand_does_neither(carry, shield, numbers):
    fight = beset(AXE, shield, **numbers)
    if carry:
        fight.do("edit-weapon", unit="Orc", weapon=shield["name"], carry=carry)
    else:
        fight.do("remove-weapon", unit="Orc", weapon=shield["name"])
    assert fight.refusal("manoeuvre", unit="Orc", manoeuvre="all-out-block").code == "no-shield"
    assert defences(fight.end_turn()) == {"Dodge 8", "Parry with Axe 9"}


@pytest.mark.parametrize(("weapons", "numbers", "block"), [([HEATER], {}, "Block 11"), ([], {"block": 9}, "Block 9")])
def test_a_shield_blocks_once_between_its_bearers_turns(weapons, numbers, block):
    fight = beset(*weapons, **numbers).end_turn()
    assert block in defences(fight)
    fight.answer("block", dice=PASS)
    assert block not in defences(fight.end_turn())
    fight.answer("dodge", dice=PASS)
    assert block in defences(fight.end_turn().end_turn())


def test_an_unbalanced_weapon_does_not_parry_after_it_attacks():
    fight = beset(AXE)
    fight.do("attack", unit="Orc", target="Ann", dice=MISS)
    assert defences(fight.end_turn()) == {"Dodge 8"}
    fight.answer("dodge", dice=PASS)
    assert "Parry with Axe 9" in defences(fight.end_turn().end_turn().end_turn())


@pytest.mark.parametrize(("weapon", "parry"), [("Axe", "Parry with Sword 8"), ("Sword", "Parry with Axe 9")])
def test_the_weapon_in_his_other_hand_still_parries(weapon, parry):
    fight = beset(AXE, SWORD | {"skill": 10})
    fight.do("attack", unit="Orc", target="Ann", weapon=weapon, dice=MISS)
    assert parry in defences(fight.end_turn())


@pytest.mark.parametrize(
    ("weapon", "before", "edit", "level"),
    [
        ({}, "Guns (Pistol) 14", {"skills": "Guns (Pistol) 16"}, 16),
        ({}, "Guns (Pistol) 13, Fast-Draw (Pistol) 14", {"skills": "Guns (Pistol) 12, Fast-Draw (Pistol) 18"}, 13),
        ({"name": "Colt"}, "Guns (Pistol) 14, Stealth 14", {"skills": "Guns (Pistol) 15, Stealth 18"}, 15),
        ({"name": "Colt"}, "Guns (Pistol) 14, Guns (Rifle) 14", {"skills": "Guns (Pistol) 14, Guns (Rifle) 15"}, 14),
        ({"defaults": "Guns (Pistol), Guns (Rifle)-2"}, "Guns (Rifle) 16", {"skills": "Guns (Rifle) 17"}, 15),
        ({"defaults": "Guns (Pistol), DX-4", "skill": 6}, "", {"skills": "Guns (Pistol) 12"}, 12),
        ({"defaults": "Guns (Pistol), DX-4", "skill": 6}, "", {"dx": 12}, 8),
        ({"defaults": "Guns"}, "Guns (Rifle) 14", {"skills": "Guns (Rifle) 15"}, 15),
        ({}, "Guns (Pistol) 14", {"skills": ""}, 14),
    ],
)
def test_a_weapon_follows_its_skill(weapon, before, edit, level):
    fight = Fight().fighter("Hero", "blue", 2, 4, PISTOL | weapon, skills=before)
    fight.do("edit-sheet", unit="Hero", **edit)
    assert fight.sheet("Hero").character.weapons[0].skill == level


def test_so_do_its_parry_and_fast_draw_and_a_shields_block():
    sword = SWORD | {"defaults": "Broadsword", "parry": 11, "fast_draw": 13}
    heater = HEATER | {"defaults": "Shield", "shield_block": 9}
    fight = Fight().fighter(
        "Hero", "blue", 2, 4, sword, heater, skills="Broadsword 14, Fast-Draw (Sword) 13, Shield 12"
    )
    fight.do("edit-sheet", unit="Hero", skills="Broadsword 16, Fast-Draw (Sword) 15, Shield 14")
    sword, heater = fight.sheet("Hero").character.weapons
    assert (sword.parry, sword.fast_draw, heater.shield_block) == (12, 15, 10)
    fight.do("edit-weapon", unit="Hero", weapon="Sword", skill=18, parry=12)
    assert fight.sheet("Hero").character.weapons[0].parry == 13
