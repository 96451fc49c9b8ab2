"""The forms outside a battle. They read their fields as commands do."""

from datetime import datetime

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy

from skirmish.rules import limits
from skirmish.rules.commands import setup
from skirmish.rules.engine.inputs import Choice, Text
from skirmish.rules.records.battle import Battle
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import _
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text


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

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        rulesets = Choice(_("Rules"), {key: ruleset.title for key, ruleset in RULESETS.items()})
        self.fields |= {
            "name": InputField(setup.NAME),
            "ruleset": InputField(rulesets, next(iter(RULESETS))),
            "cols": InputField(setup.COLS, Battle.cols),
            "rows": InputField(setup.ROWS, Battle.rows),
            "cell_m": InputField(setup.CELL, Battle.cell_m),
            "grid_kind": InputField(setup.GRID_KIND, Battle.grid_kind),
            "move_limit_m": InputField(setup.MOVE_LIMIT, Battle.move_limit_m),
        }
        self.fields["name"].widget.attrs["autofocus"] = True

    def clean_sides(self) -> list[str]:
        name = InputField(Text(_("Side")))
        names = [name.clean(line) for line in self.cleaned_data["sides"].splitlines() if line.strip()]
        if len(names) > limits.SIDES:
            raise forms.ValidationError(as_text(_("A battle has at most %(limit)s sides.", limit=limits.SIDES)))
        if len({each.casefold() for each in names}) < len(names):
            raise forms.ValidationError(as_text(_("Give each side a name of its own.")))
        return names

    def battle(self) -> Battle:
        return Battle(**{name: value for name, value in self.cleaned_data.items() if name != "sides"})
