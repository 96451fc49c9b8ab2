"""The forms outside a battle. They read their fields as commands do."""

from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy

from skirmish.rules import limits
from skirmish.rules.battle import Battle
from skirmish.rules.commands import setup
from skirmish.rules.inputs import Choice, Input, Number, Text
from skirmish.rules.refusals import Refusal
from skirmish.rules.rulesets import RULESETS
from skirmish.rules.words import _
from skirmish.web.wording import as_text


class InputField(forms.Field):
    """A Django field over one of the rules' inputs. Make it in a form's `__init__`, once the language is known."""

    def __init__(self, kind: Input, initial: Any = None) -> None:
        widget: forms.Widget = forms.TextInput({"inputmode": "decimal"} if isinstance(kind, Number) else {})
        if isinstance(kind, Choice):
            widget = forms.Select(choices=[(value, as_text(label)) for value, label in kind.options.items()])
        super().__init__(
            label=as_text(kind.label),
            help_text=as_text(kind.hint or ""),
            initial=kind.show(initial),
            required=not kind.optional,
            widget=widget,
        )
        self._kind = kind

    def clean(self, value: str | None) -> Any:
        try:
            return self._kind.read(value or "")
        except Refusal as refusal:
            raise forms.ValidationError(as_text(refusal.reason), code=refusal.code) from None


class SeatForm(forms.Form):
    def __init__(self, data: QueryDict | None, name: str = "") -> None:
        super().__init__(data, label_suffix="")
        self.fields["name"] = InputField(Text(_("Your name")), name)
        self.fields["name"].widget.attrs |= {"autofocus": True, "autocomplete": "nickname"}


class BinForm(forms.Form):
    """Emptying a bin spares what was put there after the page that asked was made."""

    until = forms.DateTimeField(required=False)

    def seen_until(self) -> datetime:
        if not self.is_valid():
            raise BadRequest
        return self.cleaned_data["until"] or timezone.now()


class BattleForm(forms.Form):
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
