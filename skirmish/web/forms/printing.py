"""The choices on the print page."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.engine.inputs import Number, Whole
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import _ as phrase
from skirmish.web.forms.fields import InputField
from skirmish.web.presenters.printouts import Area, area_of
from skirmish.web.rendering.wording import as_text

CELL = Number(phrase("Cell size (mm)"), 5, 100, hint=phrase("An inch is 25.4."))
USUAL = {"paper": "a4", "cell_mm": "25.4"}


class PrintForm(forms.Form):
    """The options of a printout."""

    paper = forms.ChoiceField(label=gettext_lazy("Paper"), choices=[("a4", "A4"), ("letter", "Letter")])
    units = forms.BooleanField(label=gettext_lazy("Units"), required=False)
    roofs = forms.BooleanField(label=gettext_lazy("Roofs"), required=False)

    def __init__(self, query: QueryDict, perspective: Perspective, viewpoints: Mapping[str, str]) -> None:
        grid, plan = perspective.setting.grid, perspective.plan
        levels = [("", _("All floors")), *((level, as_text(level_name(level))) for level in reversed(plan.levels))]
        whole = {"first_col": "1", "last_col": str(grid.cols), "first_row": "1", "last_row": str(grid.rows)}
        given = {name: text for name, text in query.dict().items() if text}
        super().__init__({**USUAL, **whole, **given, "view": perspective.viewpoint}, label_suffix="")
        self._grid, self.has_floors = grid, bool(plan.floors)
        self.fields |= {
            "view": forms.ChoiceField(label=_("Version"), choices=_versions(viewpoints)),
            "level": forms.TypedChoiceField(
                label=_("Level"), choices=levels, coerce=int, empty_value=None, required=False
            ),
            "cell_mm": InputField(CELL),
            "first_col": InputField(Whole(phrase("From column"), 1, grid.cols)),
            "last_col": InputField(Whole(phrase("To column"), 1, grid.cols)),
            "first_row": InputField(Whole(phrase("From row"), 1, grid.rows)),
            "last_row": InputField(Whole(phrase("To row"), 1, grid.rows)),
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for first, last in (("first_col", "last_col"), ("first_row", "last_row")):
            if first in data and last in data and data[last] < data[first]:
                self.add_error(last, _("This cannot come before the first."))
        return data

    def area(self) -> Area:
        data = self.cleaned_data
        cols, rows = (range(data[f"first_{axis}"] - 1, data[f"last_{axis}"]) for axis in ("col", "row"))
        return area_of(self._grid, cols, rows)


def _versions(viewpoints: Mapping[str, str]) -> list[tuple[str, str]]:
    names = {GM: _("The GM's, with every secret"), SPECTATORS: _("Spectators'")}
    return [(key, names.get(key) or _("Players': %(side)s") % {"side": name}) for key, name in viewpoints.items()]
