"""Emblems, and the health that a viewpoint sees."""

import pytest
from django.conf import settings

from skirmish.rules.display import Health
from skirmish.rules.emblems import EMBLEMS, emblem_for_name
from skirmish.rules.records.questions import Question
from tests.support.scenes import BLUE, Scene


@pytest.mark.parametrize(
    ("name", "emblem"),
    [("Goblin archer 2", "goblin"), ("ORCS", "orc"), ("Stary wilk", "wolf"), ("Скелет", "skull"), ("Orchid", "figure")],
)
def test_a_name_suggests_an_emblem(name, emblem):
    assert emblem_for_name(name) == emblem


def test_every_emblem_has_its_icon_and_every_icon_is_credited():
    folder = settings.ASSETS_DIR / "static/vendor/game-icons"
    icons, credited = {path.stem for path in folder.glob("*.svg")}, (folder / "CREDITS.md").read_text(encoding="utf-8")
    assert {emblem.icon for emblem in EMBLEMS.values()} <= icons <= set(credited.replace(",", " ").split())


def test_the_gms_emblem_stands_until_it_is_left_to_the_ruleset_again():
    scene = Scene(ruleset="monastyr")
    scene.do("add-squad", name="a", side="blue", col=1, row=1, kind="wolves", emblem="spider")
    assert scene.view("blue").units[scene["a"].id].emblem == "spider"
    scene.do("edit-unit", unit="a", emblem="")
    assert scene.view("blue").units[scene["a"].id].emblem == "wolf"


def test_a_closed_sheet_shows_only_that_a_unit_is_hurt():
    scene = Scene(sheets_open=False).add("a", "blue", 1, 1, max_hp=10).add("x", "red", 3, 1)
    scene.start()
    scene.do("adjust-hp", unit="a", by=-1)
    own, enemys = (scene.view(side).units[scene["a"].id].health for side in ("blue", "red"))
    assert (own, enemys) == (Health(0.9), Health(0.5, is_exact=False))


def test_a_change_of_face_calls_off_no_question():
    scene = Scene(real_dice=True).add("a", "blue", 1, 1)
    scene.do("roll-initiative", BLUE, unit="a")
    (asked,) = scene.state.all(Question)
    scene.do("edit-unit", unit="a", emblem="orc")
    assert list(scene.state.all(Question)) == [asked]
