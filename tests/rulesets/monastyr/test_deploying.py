"""Where players may deploy, and what they learn by trying."""

import pytest

from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.plan import Zone
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE
from tests.support.sketches import house


def village(form, *things, grid_kind="square"):
    zone = Zone(id="zone", side="blue", points=rectangle(0, 0, 30, 20))
    fight = Skirmish(house("inn", 10, 2, 16, 8, 4), zone, *things, grid_kind=grid_kind)
    fight.hero("Mate", "blue", 2, 5).squad("Riders", "blue", 2, 7, kind="cavalry")
    fight.do("deployment", form=form, side="blue")
    return fight


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize("form", ["zones", "foreseen"])
@pytest.mark.parametrize(
    ("level", "tool", "cause", "riders_cause"),
    [(0, "add-door", "walls", "doors"), (0, "add-window", "walls", "window"), (1, "add-ladder", "ladder", "ladders")],
)
def test_a_unit_is_deployed_only_where_it_could_have_gone(grid_kind, form, level, tool, cause, riders_cause):
    fight, spot = village(form, grid_kind=grid_kind), {"col": 12, "row": 5, "level": level}
    assert cause in str(fight.refusal("move", BLUE, unit="Mate", **spot))
    fight.do(tool, points="9.6,4.1")
    assert riders_cause in str(fight.refusal("move", BLUE, unit="Riders", **spot))
    fight.do("move", BLUE, unit="Mate", **spot)
    fight.do("move", unit="Riders", col=13, row=5, level=level)
    fight.do("move", BLUE, unit="Riders", col=14, row=5, level=level)
    fight.do("move", BLUE, unit="Riders", col=20, row=5, level=0)


def test_a_house_on_the_maps_edge_is_no_way_in():
    fight = village("zones", house("barn", 20, 0, 26, 5, 4))
    assert "walls" in str(fight.refusal("move", BLUE, unit="Mate", col=22, row=0))


def test_trying_a_hero_in_the_enemys_house_shows_nothing_until_the_start():
    fight = village("zones").squad("Sentries", "red", 2, 15).squad("Guards", "red", 14, 5)
    fight.do("add-door", points="10,4.5")
    fight.do("deployment", form="foreseen", side="blue")
    known = fight.seen_by("blue")
    assert known == ["Mate", "Riders", "Sentries"]
    fight.do("move", BLUE, unit="Mate", col=12, row=5)
    fight.do("add-label", points="1,1", text="Well")
    assert fight.seen_by("blue") == known
    assert "Guards" in fight.start().seen_by("blue")


@pytest.mark.parametrize("form", ["zones", "foreseen"])
def test_trying_a_hidden_units_cell_shows_nothing_until_the_start(form):
    fight = village(form).squad("Wolves", "red", 20, 12, hidden=1)
    outcome = fight.do("move", BLUE, unit="Mate", col=20, row=12)
    assert (outcome.notice, outcome.events, fight["Wolves"].hidden) == (None, (), True)
    assert fight["Mate"].position == fight["Wolves"].position == (20, 12, 0)
    assert str(fight.refusal("move", BLUE, unit="Riders", col=20, row=12)) == "Mate is standing there."
    fight.start()
    assert (fight["Wolves"].position, fight["Wolves"].hidden) == ((20, 12, 0), False)
    assert fight["Mate"].position in fight.state.field.touching(fight["Wolves"].position, set())
