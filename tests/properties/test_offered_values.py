"""A form shows the values that are in force."""

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.battle import Agenda
from skirmish.rules.choices import Choices
from skirmish.rules.memory import Question
from skirmish.rules.workbench import Workbench
from tests.properties.moments import SCRIPTS, moments
from tests.rules.scenes import Scene

# The verbs whose forms describe how things stand, and do not add or do something.
DESCRIBING = ("configure", "resize-map", "house-rules", "deployment", "edit-")


def forms(state):
    choices, bench = Choices(state, THE_GM), Workbench(state, THE_GM)
    offers = [*choices.table_offers(), *bench.settings_offers(), *bench.side_offers(), *bench.recruit_offers()]
    for unit in state.units:
        offers += [*choices.unit_offers(unit), *choices.rare_unit_offers(unit, [])]
    for thing in ("house", "door", "window", "wall", "wood", "cart", "label", "zone"):
        offers += bench.thing_offers([thing])
    return [each for each in offers if each.blanks]


def as_shown(blank):
    """A list whose value is not among its options shows the first of them."""
    values = [option.value for option in blank.options]
    return values[0] if blank.input.widget == "choice" and values and blank.value not in values else blank.value


def fields_of(form):
    return dict(form.fixed) | {blank.name: as_shown(blank) for blank in form.blanks}


def arrangements(state):
    return state.all(Agenda), [fields_of(form) for form in forms(state)]


@pytest.mark.parametrize("ruleset", SCRIPTS)
def test_applying_a_form_untouched_changes_nothing(ruleset):
    scene, tried = Scene(ruleset=ruleset), set()
    unasked = [state for state in moments(ruleset) if not state.all(Question)]
    for state in unasked[:6] + unasked[-1:]:
        before = arrangements(state)
        for form in forms(state):
            if form.verb.startswith(DESCRIBING) and not form.refusal and fields_of(form).get("name") != "":
                scene.state = state
                scene.do(form.verb, **fields_of(form))
                assert arrangements(scene.state) == before, form.verb
                tried.add(form.verb)
    assert {"configure", "edit-unit", "edit-things"} <= tried
