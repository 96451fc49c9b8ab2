import pytest

from skirmish.rules.records.plan import Zone
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight, duel
from tests.support.scenes import BLUE, RED


def test_a_typed_character_gets_the_usual_defaults():
    sheet = (
        Fight().fighter("Hero", "blue", 2, st=12, dx=13, iq=11, ht=10, enhanced_time_sense=1).sheet("Hero").character
    )
    assert (sheet.basic_speed, sheet.basic_move, sheet.dodge_score) == (5.75, 5, 9)
    assert (sheet.full_hp, sheet.perception, sheet.willpower) == (12, 11, 11)


def test_skills_are_read_as_people_type_them():
    fight = Fight().fighter("Hero", "blue", 2, skills="Guns (Pistol)-14; Lore (Area 51, Nevada): 9,Shield 12")
    assert fight.sheet("Hero").character.skills == {"Guns (Pistol)": 14, "Lore (Area 51, Nevada)": 9, "Shield": 12}
    assert fight.refusal("edit-sheet", unit="Hero", skills="Shield").field == "skills"


@pytest.mark.parametrize(("typed", "stored"), [("2D6 + 1 Cut", "2d+1 cut"), ("6d×2 (0.5) pi++", "6dx2(0.5) pi++")])
def test_damage_is_read_as_people_type_it(typed, stored):
    fight = Fight().fighter("Hero", "blue", 2, 4, SWORD | {"damage": typed})
    assert str(fight.sheet("Hero").character.weapons[0].damage) == stored


@pytest.mark.parametrize("damage", ["2d", "lots", "0d cr", "999d cr", "1d(0) cr", "1d cut twice"])
def test_damage_that_cannot_be_rolled_is_refused(damage):
    assert duel().refusal("edit-weapon", unit="Hero", weapon="Pistol", damage=damage).field == "damage"


def test_two_uses_of_one_weapon_are_drawn_together():
    fight = duel(weapon=SWORD | {"carry": "holstered"})
    assert fight.refusal("edit-weapon", unit="Hero", **SWORD).code == "same-name"
    fight.do("edit-weapon", BLUE, unit="Hero", **SWORD, usage="thrust", carry="holstered")
    fight.do("ready", BLUE, unit="Hero", weapon="Sword")
    fight.do("remove-weapon", BLUE, unit="Hero", weapon="Sword")
    assert [(each.label, each.carry) for each in fight.sheet("Hero").character.weapons] == [("Sword, thrust", "ready")]


def test_a_player_brings_a_fighter_to_their_own_seat_before_the_start():
    fight = Fight(Zone(id="zone", side="blue", points=((0, 0), (4, 0), (4, 4), (0, 4))))
    fight.do("bring-fighter", BLUE, side="blue", name="Hero")
    fight.do("edit-weapon", BLUE, unit="Hero", **PISTOL)
    assert (fight["Hero"].seat, fight["Hero"].col, fight["Hero"].row) == ("blue-seat", 2, 2)
    assert fight.refusal("bring-fighter", RED, side="blue", name="Spy").code == "not-yours"
    assert fight.refusal("bring-fighter", RED, side="red", name="Spy").code == "no-zone"
    assert fight.start().refusal("bring-fighter", BLUE, side="blue", name="Late").code == "in-play"
