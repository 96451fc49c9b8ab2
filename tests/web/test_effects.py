"""What each viewpoint's map is given of the fight: effects, links and falls."""

import json
from dataclasses import replace

from django.utils import translation

from skirmish.rules.records.plan import Wall
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.visibility.redaction import Redactor
from skirmish.web.presenters.effects import effect_json
from tests.rulesets.gurps import fights
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, Skirmish, middle
from tests.support.scenes import Scene

WALL = Wall(id="wall", points=((0, 10), (30, 10)))


def effects(scene, viewpoint="gm"):
    view = scene.view(viewpoint)
    told = (effect_json(each, view.setting, view.sides) for each in scene.events if viewpoint in each.audience)
    return [json.loads(each) for each in told if each]


def drawn(scene, viewpoint="gm"):
    """Each arrow and caption in words."""
    words, units = [], scene.state.units
    for each in effects(scene, viewpoint):
        words += sorted(f"{each['shape']} {units[a].name} > {units[b].name}" for a, b, _ in each.get("arrows", ()))
        words += [f"{units[unit].name}: {each['caption']}" for unit in each.get("over", ())]
    return words


def links(scene, viewpoint):
    return [(link.shape, [at[:2] for at in link.line]) for link in scene.view(viewpoint).links]


def falls(scene, viewpoint):
    return [(mark.name, mark.position[:2]) for mark in scene.view(viewpoint).fallen]


def shooting(**target):
    fight = Skirmish(WALL).squad("B", "blue", 2, 2, firearm="musket").squad("R", "red", 8, 2, **target).start()
    while fight.acting != ["B"]:
        fight.end(fight.acting[0])
    fight.do("shoot", unit="B", target="R", dice=[HIT, *FAIL])
    return fight


def test_a_shot_is_drawn_with_its_result_where_it_happened():
    fight = shooting()
    fight.do("place", unit="R", col=20, row=5)
    assert drawn(fight, "red") == ["shot B > R", "R: hit", "R: 1 out"]
    (shot,) = (each for each in effects(fight, "red") if "arrows" in each)
    assert shot["units"][fight["R"].id] == list(
        fight.state.battle.grid.centre(fight["R"].position._replace(col=8, row=2))
    )


def test_a_caption_is_in_the_readers_language():
    with translation.override("pl"):
        assert drawn(shooting())[-1] == "R: wyeliminowanych: 1"


def test_an_event_that_was_stored_without_places_draws_nothing():
    fight = shooting()
    fight.events = [replace(each, places={}) for each in fight.events]
    assert effects(fight) == []


def test_in_a_melee_each_squad_is_paired_with_its_nearest_enemy_and_the_links_last():
    fight = Skirmish().squad("B1", "blue", 2, 2).squad("B2", "blue", 4, 2).squad("R", "red", 3, 2).start()
    while "B1" not in fight.acting:
        fight.end(fight.acting[0])
    fight.do("engage", unit="B1", target="R")
    assert links(fight, "red") == [("melee", [(2, 2), (3, 2)])]
    fight.do("engage", unit="B2", target="R", dice=[MISS] * 15)
    assert {"clash B1 > R", "clash B2 > R", "clash R > B1", "clash R > B2", "R: a tie"} < {*drawn(fight)}
    assert "clash B1 > B2" not in drawn(fight)
    assert len(links(fight, "red")) == 2


def test_a_fight_out_of_sight_has_no_link():
    fight = Skirmish(WALL).hero("Hero", "blue", 2, 2).squad("R", "red", 3, 2)
    fight.do("add-side", name="Green")
    green = fight.state.sides[-1].id
    fight.squad("G", green, 2, 15).start().do("duel", unit="Hero", target="R")
    assert links(fight, "red") == [("duel", [(2, 2), (3, 2)])]
    assert links(fight, green) == []


def test_a_commanders_call_keeps_a_closed_sheets_bonus():
    fight = Skirmish(sheets_open=False).squad("B", "blue", 2, 2).squad("R", "red", 8, 2)
    fight.hero("Mate", "blue", 1, 2, profession="officer", drilled=1).start()
    fight.do("command", unit="Mate", target="B", dice=middle(9))
    assert drawn(fight, "red") == ["call Mate > B", "B: obeys"]
    assert drawn(fight, "blue")[-1].startswith("B: +")


def test_gurps_draws_a_blow_a_shot_a_dodge_and_an_injury():
    swords = fights.duel(1, fights.SWORD)
    swords.do("attack", unit="Hero", target="Villain", weapon="Sword", dice=fights.HIT)
    swords.answer("dodge", dice=fights.PASS)
    assert drawn(swords) == ["blow Hero > Villain", "Villain: on target", "Villain: dodged"]

    guns = fights.duel()
    guns.do("attack", unit="Hero", target="Villain", weapon="Pistol", dice=fights.HIT)
    guns.answer("none", dice=[1, 2])
    assert drawn(guns, "blue") == ["shot Hero > Villain", "Villain: on target", "Villain: wounded"]
    assert drawn(guns, "red") == [*drawn(guns, "blue"), "Villain: −3"]


def test_a_contests_paths_show_from_the_reveal():
    fight = fights.duel(6).contest().declare("Hero", "move", col=5, row=4)
    assert links(fight, "red") == []
    fight.do("reveal-declarations")
    assert links(fight, "red") == [("path", [(2, 4), (5, 4)])]


def test_freeform_gives_its_numbers_only_to_those_who_read_the_sheet():
    scene = Scene().add("Hero", "blue", 2, 2).add("Orc", "red", 5, 2, max_hp=9).start()
    for change in (-7, 1, -3):
        scene.do("adjust-hp", unit="Orc", by=change)
    assert drawn(scene, "red") == ["Orc: −7", "Orc: +1", "Orc: −3", "Orc: falls"]
    assert drawn(scene, "blue") == ["Orc: wounded", "Orc: wounded", "Orc: falls"]


def test_a_freeform_attack_is_a_blow_or_a_shot_by_its_range():
    scene = Scene().add("Hero", "blue", 2, 2).add("Orc", "red", 3, 3).add("Archer", "red", 9, 2).start()
    scene.do("attack", unit="Hero", target="Orc", needs=10, dice=[12])
    scene.do("attack", unit="Hero", target="Archer", needs=10, dice=[3])
    assert drawn(scene) == ["blow Hero > Orc", "Orc: hit", "shot Hero > Archer", "Archer: missed"]


def test_a_place_is_told_only_to_those_who_saw_the_unit_on_it():
    fight = shooting()
    (shot,) = (replace(each, audience=None) for each in fight.events if each.kind == "monastyr-hit")
    fight.do("place", unit="B", col=2, row=15)
    shooter, target = fight["B"], fight["R"]
    for glimpsed in ({}, {shooter.id: shooter.position}):
        told = Redactor(KnownState(fight.state, "red"), glimpsed=glimpsed).redact_event(shot)
        assert told.places == {target.id: target.position}
        fight.events = [replace(told, audience=("red",))]
        assert drawn(fight, "red") == ["R: hit"]


def test_a_fall_is_marked_for_those_who_saw_it_until_the_unit_is_seen_again():
    scene = Scene(WALL).add("Hero", "blue", 2, 2).add("Near", "red", 5, 2).add("Far", "red", 5, 15).start()
    for name in ("Near", "Far"):
        scene.do("edit-unit", unit=name, fate="fallen")
    assert falls(scene, "blue") == [("Near", (5, 2))]
    assert sorted(falls(scene, "red")) == sorted(falls(scene, "gm")) == [("Far", (5, 15)), ("Near", (5, 2))]
    scene.do("edit-unit", unit="Near", fate="", hidden=1)
    assert falls(scene, "blue") == [("Near", (5, 2))]
    scene.do("edit-unit", unit="Near", hidden=0)
    assert falls(scene, "blue") == []
