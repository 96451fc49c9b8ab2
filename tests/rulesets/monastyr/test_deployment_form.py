"""The GM's form for who deploys."""

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rulesets.monastyr.order import order_of
from tests.rulesets.monastyr.test_order import deploying, middle


def shown(fight):
    form = next(each for each in fight.choices(THE_GM).general_actions() if each.verb == "deployment")
    return {blank.name: blank.value for blank in form.fields}


@pytest.mark.parametrize(("faces", "outcome"), [((9, 15), "advantage"), ((2, 19), "control")])
def test_after_a_contest_the_form_shows_its_outcome_and_apply_keeps_it(faces, outcome):
    fight = deploying()
    assert fight.refusal("deployment", form="decided").code == "no-contest"
    fight.do("deployment", form="contest", dice=middle(faces[0]) + middle(faces[1]))
    assert shown(fight) == {"form": "decided", "side": "blue"}
    fight.do("deployment", **shown(fight))
    assert order_of(fight.state).placing.form == outcome
