"""The template tag that caches what it includes."""

from django.template.loader import render_to_string
from django.utils import translation

from skirmish.rules.display import METRES, YARDS
from skirmish.rules.engine.action import Action
from skirmish.rules.words import Length, _


def offered(label, measure=METRES, language="en"):
    with translation.override(language):
        return render_to_string("table/actions.html", {"actions": [Action("move", label)], "measure": measure})


def test_a_cached_action_is_drawn_for_each_language_and_measure():
    assert "End turn" in offered(_("End turn"))
    assert "End turn" not in offered(_("End turn"), language="pl")
    assert "9\N{NO-BREAK SPACE}m" in offered(Length(9))
    assert "9.8\N{NO-BREAK SPACE}yd" in offered(Length(9), YARDS)
