"""Finding a fair force."""

import random

import pytest

from skirmish.autopilot.balance import Forces, find_force
from skirmish.autopilot.pilot import strengths
from skirmish.autopilot.trial import Trial
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.validation import is_valid
from tests.autopilot.pilots import example
from tests.rulesets.monastyr.muster import Skirmish


def dice():
    return Chance(random.Random("new units"))


def scene():
    fight = Skirmish().squad("Ours", "blue", 3, 3).hero("Chief", "red", 20, 2)
    return fight.squad("Orcs", "red", 20, 4).squad("Orcs", "red", 20, 6)


def by(chance_against):
    """Stands in for playing a battle out: blue wins as often as a function of red's men says."""
    source = random.Random(1)

    def play(state, runs):
        chance = chance_against(strengths(state)["red"])
        return (Trial("blue" if source.random() < chance else "red", 1, {}) for _run in range(runs))

    return play


@pytest.mark.parametrize(("wanted", "men"), [(0.85, 3), (0.5, 10), (0.2, 16)])
def test_it_finds_the_size_that_gives_the_chance(wanted, men):
    found = find_force(scene().state, "blue", wanted, by(lambda men: 1 - men / 20), dice())
    assert found.is_near
    assert found.men_after == pytest.approx(men, abs=2)


@pytest.mark.parametrize("chance", [lambda men: 0.1, lambda men: 0.99, lambda men: 1 if men < 8 else 0.3])
def test_it_says_so_when_no_force_gives_the_chance(chance):
    assert not find_force(scene().state, "blue", 0.7, by(chance), dice()).is_near


def test_the_rank_and_file_go_first_and_are_copied():
    forces = Forces(scene().state, "blue")
    names = [sorted(unit.name for unit in forces.applied(size, dice()).fielded) for size in (5, 20)]
    assert names == [["Chief", "Ours"], ["Chief", "Orcs", "Orcs 2", "Orcs 3", "Ours"]]


def test_a_unit_that_an_aim_names_is_never_removed_or_weakened():
    fight = scene()
    fight.do("add-aim", side="red", kind="escape", who="Orcs 2")
    forces = Forces(fight.state, "blue")
    assert [each for each in forces.applied(forces.sizes[0], dice()).fielded if each.side == "red"] == [fight["Orcs 2"]]


@pytest.mark.parametrize("name", ["street", "standoff", "crypt"])
def test_forces_grow_with_their_size_and_could_all_be_saved(name):
    state = example(name)
    forces, men = Forces(state, state.sides[0].id), []
    for size in forces.sizes[::4]:
        after = forces.applied(size, dice())
        assert all(is_valid(record, after) for record in after)
        men.append(strengths(after)[state.sides[1].id])
    assert men == sorted(men)
    assert men[0] < strengths(state)[state.sides[1].id] < men[-1]


def test_a_side_with_nobody_is_refused():
    with pytest.raises(Refusal, match="nobody left"):
        Forces(scene().state, "green")
