import re

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.words import in_english
from skirmish.web.presenters.bodies import body_view
from skirmish.web.presenters.cards import unit_card
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.presenters.sightings import sightings
from skirmish.web.presenters.state_json import state_json
from skirmish.web.rendering.frames import Frame
from tests.support.inn import inn
from tests.support.scenes import BLUE, Scene


def layers(scene, viewpoint):
    return Frame(shared_layers("battle", scene.view(viewpoint))).html


def picker(scene, viewpoint):
    return re.findall(r'aria-label="(.*?)"', layers(scene, viewpoint)["levels"])


def test_a_battle_without_floors_has_no_picker():
    scene = Scene()
    scene.do("draw-building", points="5,3 15,3 15,10 5,10")
    assert picker(scene, "gm") == []


def test_the_picker_counts_only_the_units_in_sight():
    scene, above = inn(), ["Roof", "Upper floor 2", "Upper floor 1, 1 unit in sight", "Ground, 2 units in sight"]
    assert picker(scene, "gm") == [*above, "Cellar 1, 1 unit in sight"]
    assert picker(scene, "blue") == [*above, "Cellar 1"]


def test_a_unit_unseen_on_another_floor_changes_no_layer():
    scene = inn()
    before = layers(scene, "blue")
    scene.do("place", unit="Rat", col=13, row=4, level=3)
    assert layers(scene, "blue") == before


def test_things_are_drawn_on_their_levels_and_stairs_on_both():
    drawn = layers(inn(), "gm")
    assert "Bedroom" in drawn["storey_labels"]
    assert "Bedroom" not in drawn["fixtures"]
    assert sorted(re.findall("<title>(.*?)<", drawn["walls"])) == [
        "Stairs up: Upper floor 1",
        "Trapdoor down: Cellar 1",
    ]
    assert "Trapdoor up: Ground" in drawn["storey_walls"]


def test_a_label_lies_under_the_roof_only_in_a_house_of_several_floors():
    scene = inn()
    scene.do("add-label", points="12.5,5", text="Kitchen")
    scene.do("add-label", points="20,6", text="Toolshed")
    drawn = layers(scene, "gm")
    assert [re.findall("<title>(.*?)<", drawn[name]) for name in ("room_names", "fixtures")] == [
        ["Kitchen"],
        ["Toolshed"],
    ]


def test_a_house_has_its_true_height_and_a_lower_roof_round_a_smaller_floor():
    scene = Scene()
    scene.do("draw-building", points="5,3 15,3 15,10 5,10", storeys=2, roof_height_m=6)
    assert layers(scene, "gm")["roofs"].count('class="gable"') == 1
    scene.do("draw-building", points="5,3 9,3 9,7 5,7", level=3, roof_height_m=4)
    roofs = layers(scene, "gm")["roofs"]
    assert roofs.count('class="gable"') == 2
    assert re.search(r"▲ 10\sm", roofs)


def test_the_card_offers_the_stairs_in_reach_and_the_list_names_levels():
    scene = inn()
    card = unit_card(scene.view("blue"), scene.choices(BLUE), scene["Ann"].id, [])
    assert (in_english(card["stairs"][0][0]), card["stairs"][0][1]) == ("Stairs up: Upper floor 1", (6, 7, 2))
    seen = sightings(scene.view("gm"), scene.choices(THE_GM), scene["Musketeer"].id)["units"]
    levels = {each.spot.name: in_english(each.level_name) for each in seen}
    assert levels == {"Ann": "Ground", "Ogre": "Ground", "Rat": "Cellar 1"}


def test_scripts_get_the_levels_and_each_body():
    scene = inn()
    state = state_json(1, scene.view("blue"), scene.choices(BLUE))
    assert [each["level"] for each in state["levels"]] == [-1, 0, 2, 3, 1]
    ogre = next(unit for unit in state["units"] if unit["name"] == "Ogre")
    assert (ogre["size"], ogre["cells"]) == (2, [[12, 15], [13, 15], [12, 16], [13, 16]])


@pytest.mark.parametrize(
    ("kind", "size", "across", "corners", "middle"),
    [
        ("square", 2, 2, 4, (0.5, 0.5)),
        ("square", 3, 3, 4, (1, 1)),
        ("hex", 2, 3, 18, (0, 0)),
        ("hex", 4, 5, 30, (0, 0)),
    ],
)
def test_a_large_token_fills_its_body(kind, size, across, corners, middle):
    body = body_view(Scene(grid_kind=kind).state.battle.grid, size)
    assert (body.across, len(body.outline), body.middle) == (across, corners, middle)
