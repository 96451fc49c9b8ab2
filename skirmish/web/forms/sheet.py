"""The form for a unit in the library, made from its ruleset's roster columns."""

from collections.abc import Mapping, Set
from functools import reduce
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from skirmish.formats.rosters.reader import ListedUnit
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.roster import NAME, Roster
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text


class SheetForm(forms.Form):
    """A unit's name and sheet. What it has no field for, such as weapons and named conditions, is kept as it is."""

    unit: ListedUnit

    def __init__(self, roster: Roster[Any], name: str, sheet: object, taken: Set[str], data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self._roster, self._taken, self._sheet = roster, taken, sheet
        self.repeating = next((column for column in roster.columns if column.repeats), None)
        self.wide = [column.key for column in (NAME, *roster.columns) if column.input.widget == "text"]
        cells = {NAME.key: name, **roster.write(sheet)}
        for column in (each for each in (NAME, *roster.columns) if each.key in cells):
            if column.input.widget == "flag":
                field = forms.BooleanField(label=as_text(column.input.label), required=False, initial=cells[column.key])
                self.fields[column.key] = field
            else:
                self.fields[column.key] = InputField(column.input, cells[column.key])
                self.fields[column.key].required = column is NAME

    def clean_name(self) -> str:
        name: str = self.cleaned_data[NAME.key]
        if name in self._taken:
            raise forms.ValidationError(_("The library already has a unit of this name."))
        return name

    def clean(self) -> None:
        if self.errors:
            return
        try:
            edited = self._sheet_from(self.cleaned_data)
        except Refusal as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, as_text(refusal.reason))
        else:
            self.unit = ListedUnit(self.cleaned_data[NAME.key], to_json(self._sheet) | self._changes_in(edited))

    def _changes_in(self, edited: Json) -> Json:
        try:
            unedited = self._sheet_from(self._roster.write(self._sheet))
        except Refusal:
            return edited
        return {key: value for key, value in edited.items() if value != unedited.get(key)}

    def _sheet_from(self, values: Mapping[str, Any]) -> Json:
        cells = {key: value for key, value in values.items() if value is not None and key != NAME.key}
        return to_json(reduce(self._roster.extend, self._roster.extensions(self._sheet), self._roster.read(cells)))
