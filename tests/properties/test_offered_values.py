"""A form shows the values that are in force."""

import pytest

from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.questions import Question
from skirmish.rules.records.turn import TurnOrder
from tests.properties.moments import SCRIPTS, moments
from tests.support.scenes import Scene

# The verbs whose forms describe how things stand, and do not add or do something.
DESCRIBING = ("configure", "resize-map", "house-rules", "deployment", "edit-")


def forms(state):
    choices, bench = SeatActions(state, THE_GM), EditorForms(state, THE_GM)
    actions = [*choices.general_actions(), *bench.settings_actions(), *bench.side_actions(), *bench.recruit_actions()]
    for unit in state.units:
        actions += [*choices.unit_actions(unit), *choices.rare_unit_actions(unit, [])]
    for thing in ("house", "door", "window", "wall", "wood", "cart", "label", "zone"):
        actions += bench.thing_actions([thing])
    return [each for each in actions if each.fields]


def as_shown(blank):
    """A list whose value is not among its options shows the first of them."""
    values = [option.value for option in blank.options]
    return values[0] if blank.input.widget == "choice" and values and blank.value not in values else blank.value


def fields_of(form):
    return dict(form.fixed) | {blank.name: as_shown(blank) for blank in form.fields}


def arrangements(state):
    return state.all(TurnOrder), [fields_of(form) for form in forms(state)]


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
