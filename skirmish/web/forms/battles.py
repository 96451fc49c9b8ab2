"""The forms outside a battle. They read their fields as commands do."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy

from skirmish.rules import limits
from skirmish.rules.commands import setup
from skirmish.rules.display import FEET, METRES
from skirmish.rules.engine.inputs import Choice, Text
from skirmish.rules.records.battle import Battle
from skirmish.rules.registry import RULESETS
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.words import _
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text

FIVE_FOOT_SQUARES = Battle(name="", length_unit="ft", cell_m=5 * FEET.metres, diagonals="equal")


class SeatForm(forms.Form):
    """A player's name, on taking a seat or later."""

    def __init__(self, data: QueryDict | None, name: str = "") -> None:
        super().__init__(data, label_suffix="")
        self.fields["name"] = InputField(Text(_("Your name")), name)
        self.fields["name"].widget.attrs |= {"autofocus": True, "autocomplete": "nickname"}


class BinForm(forms.Form):
    """The form that empties a bin. It spares what was put there after the page that asked was made."""

    until = forms.DateTimeField(required=False)

    def seen_until(self) -> datetime:
        if not self.is_valid():
            raise BadRequest
        return self.cleaned_data["until"] or timezone.now()


class BattleForm(forms.Form):
    """The form for a new battle."""

    sides = forms.CharField(
        label=gettext_lazy("Sides"),
        help_text=gettext_lazy("One on each line."),
        initial=gettext_lazy("Heroes\nVillains"),
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, data: QueryDict | None, rulesets: Sequence[Ruleset], *, in_feet: bool = False) -> None:
        super().__init__(data, label_suffix="")
        self.is_in_feet = data.get("length_unit") == FEET.key if data else in_feet
        usual = FIVE_FOOT_SQUARES if self.is_in_feet else Battle(name="")
        measure = usual.measure(METRES)
        rules = Choice(_("Rules"), {each.key: each.title for each in rulesets})
        self.fields |= {
            "name": InputField(setup.NAME),
            "ruleset": InputField(rules, rulesets[0].key),
            "cols": InputField(setup.COLS, Battle.cols),
            "rows": InputField(setup.ROWS, Battle.rows),
            "cell_m": InputField(setup.CELL, usual.cell_m, measure),
            "grid_kind": InputField(setup.GRID_KIND, Battle.grid_kind),
            "move_limit_m": InputField(setup.MOVE_LIMIT, usual.move_limit_m, measure),
            "length_unit": InputField(setup.LENGTH_UNIT),
            "diagonals": InputField(replace(setup.DIAGONALS, optional=True), usual.diagonals),
        }
        self.fields["skip_downed"] = forms.BooleanField(
            label=as_text(setup.SKIP_DOWNED.label), required=False, initial=True
        )
        # On for a battle made on this page, and off for a script that posts the form without it.
        self.fields["noise"] = forms.BooleanField(required=False, initial=True, widget=forms.HiddenInput)
        self.fields["name"].widget.attrs["autofocus"] = True

    def clean_sides(self) -> list[str]:
        name = InputField(Text(_("Side")))
        names = [name.clean(line) for line in self.cleaned_data["sides"].splitlines() if line.strip()]
        if len(names) > limits.SIDES:
            raise forms.ValidationError(as_text(_("A battle has at most %(limit)s sides.", limit=limits.SIDES)))
        if len({each.casefold() for each in names}) < len(names):
            raise forms.ValidationError(as_text(_("Give each side a name of its own.")))
        return names

    def clean_diagonals(self) -> str:
        return self.cleaned_data["diagonals"] or Battle.diagonals

    def battle(self) -> Battle:
        battle = Battle(**{name: value for name, value in self.cleaned_data.items() if name != "sides"})
        return battle if RULESETS[battle.ruleset].leaves_the_downed else replace(battle, skip_downed=False)
