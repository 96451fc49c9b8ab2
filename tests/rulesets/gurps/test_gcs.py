import json
import random

import pytest

from skirmish.formats.inspection import inspect
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.base import from_json, to_json
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.gcs.files import import_character
from tests.rulesets.gurps.gcs_sheets import ATTRIBUTES, REVOLVER, attribute, dodge_bonus, item, sheet, skill
from tests.support.server import run_skirmish

REFLEXES = {"id": "t1", "name": "Combat Reflexes", "features": dodge_bonus(1)}


def character(data):
    return import_character(data, "file.gcs").character


def real_sheets(samples):
    expected = json.loads((samples / "expected.json").read_text())["gcs"]
    assert len(expected) >= 7
    return [((samples / "gcs" / name).read_bytes(), facts) for name, facts in expected.items()]


def filled_in(text, replacements):
    for placeholder, replacement in replacements.items():
        text = text.replace(f"@{placeholder}@", replacement)
    return text


def test_real_sheets_give_their_stored_values(samples):
    for data, facts in real_sheets(samples):
        read = inspect(data)
        assert read["attributes"] == {key: facts[key] for key in ("ST", "DX", "IQ", "HT", "Per", "Will", "HP")}
        for key in ("name", "basic_speed", "basic_move", "dodge"):
            assert read[key] == facts[key]
        assert {name: name in read["traits"] for name in facts["traits"]} == {
            name: trait["enabled"] for name, trait in facts["traits"].items()
        }
        assert import_character(data, "").injury == facts["HP"] - facts["HP_current"]
        skills = {}
        for each in facts["skills"]:
            name = f"{each['name']} ({each['specialization']})" if each["specialization"] else each["name"]
            skills[filled_in(name, each.get("replacements", {}))] = each["level"]
        assert read["skills"] == skills


def test_real_sheets_give_their_active_weapons(samples):
    for data, facts in real_sheets(samples):
        read = inspect(data)
        expected = {
            (each["owner"].split(" (@")[0], each["usage"], each["kind"], each["level"], each["damage"])
            for each in facts["weapons"]
            if each["active"]
        }
        assert len(read["weapons"]) == len(expected)
        for owner, *statistics, damage in expected:
            alike = [each for each in read["weapons"] if each["name"].startswith(owner)]
            (weapon,) = (each for each in alike if [each["usage"], each["kind"], each["level"]] == statistics)
            assert weapon["damage"] == damage or (not weapon["damage"] and damage in " ".join(read["warnings"]))


def test_inspect_prints_the_public_keys(tmp_path):
    (file := tmp_path / "marshal.gcs").write_bytes(sheet(skills=[skill("Guns", "Pistol", 14)], traits=[REFLEXES]))
    assert json.loads(run_skirmish(tmp_path, "inspect", file).stdout) == {
        "format": "gcs",
        "name": "Marshal",
        "attributes": {"ST": 11, "DX": 13, "IQ": 10, "HT": 12, "Per": 12, "Will": 9, "HP": 12},
        "basic_speed": 6.25,
        "basic_move": 6,
        "dodge": 10,
        "traits": ["Combat Reflexes"],
        "skills": {"Guns (Pistol)": 14},
        "weapons": [],
        "warnings": [],
    }


def test_a_disabled_container_takes_its_children_with_it_and_names_match_whole():
    form = {"id": "T1", "name": "Wolf form", "disabled": True, "children": [{"id": "T2", "children": [REFLEXES]}]}
    traits = [form, {"name": "Low Pain Threshold"}, {"name": "Enhanced Time Sense", "disabled": True}]
    assert inspect(sheet(traits=traits))["traits"] == ["Low Pain Threshold"]
    read = character(sheet(traits=traits, calc=None))
    assert (read.reflex_bonus, read.high_pain_threshold, read.dodge_score) == (0, False, 9)


def test_stored_bonuses_are_not_added_twice():
    sabre = {"id": "w1", "reach": "1", "parry": "0F", "calc": {"level": 14, "damage": "1d cut", "parry": "11F"}}
    gear = [item("Colt", REVOLVER), item("Sabre", sabre)]
    read = character(sheet(traits=[REFLEXES], skills=[skill("Fast-Draw", "Pistol", 15)], equipment=gear))
    colt, blade = read.weapons
    assert (read.dodge_score, read.fast_draw_with(colt), read.parry_with(blade)) == (10, 15, 11)
    assert read.fast_draw_with(blade) is None
    assert (colt.kind, colt.reach, colt.acc, colt.bulk, colt.shots, read.dr) == ("gun", 1300, 2, -2, 6, 2)


def test_version_2_with_no_root_calc():
    advantages = [
        {"type": "advantage", "name": "Altered Time Rate", "levels": "2"},
        {"type": "advantage", "name": "Enhanced Dodge", "levels": "2", "features": dodge_bonus(1, per_level=True)},
        {"type": "advantage", "name": "Luck", "modifiers": [{"disabled": True, "features": dodge_bonus(5)}]},
    ]
    gear = [item("Shield", features=dodge_bonus(2)), item("Cloak", features=dodge_bonus(1), equipped=False)]
    data = sheet(2, advantages=advantages, equipment=gear, calc=None)
    assert (character(data).altered_time_rate, character(data).dodge_score) == (2, 6 + 3 + 2 + 2)
    assert "Dodge is not stored" in inspect(data)["warnings"][0]


@pytest.mark.parametrize(
    ("pools", "stored"),
    [({"fp": (12, 2)}, 5), ({"hp": (0, 0)}, 5), ({"fp": (12, 0), "hp": (12, 1)}, 3), ({"fp": (12, 4)}, 5), ({}, 9)],
)
def test_a_dodge_that_gcs_has_halved_is_read_whole(pools, stored):
    attributes = [attribute(key, value) for key, value in ATTRIBUTES.items() if key not in pools]
    attributes += [attribute(key, full, current=left) for key, (full, left) in pools.items()]
    data = sheet(attributes=attributes, calc={"dodge": [stored]})
    assert (character(data).dodge_score, inspect(data)["dodge"], character(data).basic_move) == (9, 9, 6)


@pytest.mark.parametrize("written", [str, lambda text: {"compare": "is", "qualifier": text}], ids=["text", "criterion"])
def test_a_weapons_skills_are_read_however_they_are_written(written):
    pistol = REVOLVER | {"defaults": [{"type": "skill", "name": written("Guns"), "specialization": written("@Gun@")}]}
    bow = REVOLVER | {"defaults": [{"type": "dx", "modifier": -5}, {"type": "skill", "name": written("Bow")}]}
    gear = [item("Colt", pistol, replacements={"Gun": "Pistol"}), item("Yew", bow)]
    read = character(sheet(equipment=gear, skills=[skill("Fast-Draw", "Pistol", 13)]))
    assert [(each.kind, each.defaults, read.fast_draw_with(each)) for each in read.weapons] == [
        ("gun", "Guns (Pistol)", 13),
        ("missile", "Bow, DX-5", None),
    ]


@pytest.mark.parametrize(("shots", "quantity", "read"), [("T(1)", 10, 10), ("T", 1, 1), ("6(3i)", 2, 6)])
def test_a_thrown_weapon_has_a_shot_for_each_one_carried(shots, quantity, read):
    gear = [item("Star", REVOLVER | {"shots": shots}, quantity=quantity)]
    assert character(sheet(equipment=gear)).weapons[0].shots == read


def test_a_shields_bonus_is_kept_apart_from_the_defences_that_gcs_counts_it_into():
    axe = {"id": "w1", "reach": "1", "calc": {"level": 13, "damage": "2d cut", "parry": "11U"}}
    bash = {"id": "w2", "reach": "1", "calc": {"level": 12, "damage": "1d cr", "block": "11"}}
    read = character(sheet(equipment=[item("Axe", axe), item("Heater", bash, features=dodge_bonus(2))]))
    axe, heater = read.weapons
    assert (read.dodge_score, read.parry_with(axe), read.block_score, axe.unbalanced) == (10, 11, 11, True)
    bare = read.handling(heater, carry="dropped")
    assert (bare.dodge_score, bare.parry_with(axe), bare.block_score) == (8, 9, None)


def test_a_badly_hurt_character_has_his_dodge_halved_only_once():
    attributes = [*(attribute(*each) for each in ATTRIBUTES.items()), attribute("hp", 12, current=2)]
    imported = import_character(sheet(attributes=attributes, traits=[REFLEXES], calc={"dodge": [5]}), "")
    assert (imported.injury, imported.character.dodge_score) == (10, 10)


def test_only_equipped_weapons_count_and_duplicates_once():
    pack = {"id": "E1", "description": "Pack", "quantity": 1, "children": [item("Packed", REVOLVER)]}
    gear = [item("Colt", REVOLVER, REVOLVER, REVOLVER | {"accuracy": "3"}), item("Sold", REVOLVER, quantity=0), pack]
    read = inspect(sheet(equipment=gear, other_equipment=[item("At home", REVOLVER)]))
    assert [(each["name"], each["usage"]) for each in read["weapons"]] == [("Colt", None), ("Colt", "2")]
    assert read["warnings"] == ["Not equipped, and so left out: Sold, Packed."]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"calc": {"damage": "1d pi"}}, "no skill level is stored"),
        ({"calc": {"level": 9, "damage": "spec."}}, "the damage “spec.” cannot be rolled"),
        ({"calc": {"level": 9, "damage": "1d cor/point"}}, "the damage “1d cor/point” cannot be rolled"),
        ({"calc": {"level": 9, "damage": "6dx2 cr ex [2d]"}}, "“ex [2d]” after the damage"),
        ({"accuracy": "Jet"}, "Acc “Jet” is not a number"),
        ({"range": "x15/x20"}, "the range “x15/x20” cannot be read"),
        ({"shots": "many"}, "the shots “many” cannot be read"),
    ],
)
def test_what_cannot_be_read_of_a_weapon_is_a_warning(change, warning):
    (given,) = inspect(sheet(equipment=[item("Gadget", REVOLVER | change)]))["warnings"]
    assert given.startswith(f"Gadget: {warning}")


def test_what_is_missing_is_a_warning_and_not_a_guess():
    attributes = [attribute(key, value) for key, value in ATTRIBUTES.items() if key != "will"]
    data = sheet(profile=None, settings=None, attributes=attributes, skills=[{"id": "s1", "name": "Karate"}])
    read = inspect(data)
    assert (read["name"], read["attributes"]["Will"], read["skills"], len(read["warnings"])) == (None, None, {}, 4)
    assert import_character(data, "Orc Soldier.gcs").name == "Orc Soldier"


@pytest.mark.parametrize("read", [inspect, character])
@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b'<?xml version="1.0" encoding="US-ASCII" ?>\n<character version="4"></character>', "re-save"),
        (b'{"type": "character", "version": 1, "ST": 10, "DX": 12}', "re-save"),
        (sheet(attributes=[{"attr_id": "st", "adj": 1}]), "re-save"),
        (b'{"version": 5, "id": "B123", "traits": [{"name": "Luck"}]}', "template or library"),
        (b'{"type": "skill_list", "version": 2, "rows": []}', "template or library"),
        (sheet()[:-30], "cut short"),
    ],
    ids=["xml", "version 1", "no calc", "template", "library", "truncated"],
)
def test_a_file_that_cannot_be_used_says_why(read, data, advice):
    with pytest.raises(Malformed, match=advice):
        read(data)


def test_no_value_of_the_wrong_kind_breaks_the_reader():
    def holders(node):
        keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        return [spot for key in keys for spot in [(node, key), *holders(node[key])]]

    luck = random.Random(5)
    whole = sheet(traits=[REFLEXES], skills=[skill("Fast-Draw", "Pistol", 15)], equipment=[item("Colt", REVOLVER)])
    read = 0
    for _trial in range(600):
        document = json.loads(whole)
        for holder, key in luck.sample(holders(document), 3):
            holder[key] = luck.choice([None, [], {}, [1], "x" * 500, "\0", -1, 0, 1e300, 2.5, True, "12"])
        try:
            imported = character(json.dumps(document).encode())
        except Malformed:
            continue
        assert from_json(to_json(imported), Character) == imported
        read += 1
    assert read > 500
