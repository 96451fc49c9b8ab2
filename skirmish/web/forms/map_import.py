"""The questions that one uploaded map leaves open."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from skirmish.battles.map_uploads import Upload
from skirmish.formats.maps.floor_levels import LEFT_OUT, LEVEL, as_levels
from skirmish.formats.maps.options import ALWAYS_ASKED, QUESTIONS, Options
from skirmish.rules.engine.inputs import Flag
from skirmish.rules.words import _
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text


class TickBox(forms.CheckboxInput):
    """A box that a script can also answer with `no`, which Django's would take for a tick."""

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> bool:
        return data.get(name, "").strip().lower() not in ("", "0", "false", "no", "off")


class ImportForm(forms.Form):
    """The options of a map import. Its fields depend on the file."""

    def __init__(self, upload: Upload, data: QueryDict | None, initial: dict[str, Any] | None = None) -> None:
        self._defaults = upload.defaults
        # Scripts written before there was a time of day leave it out.
        answers = None if data is None else {"light": self._defaults.light} | data.dict()
        super().__init__(answers, initial=initial, label_suffix="")
        suggested = replace(self._defaults, **upload.source.suggestions)
        for name in (*ALWAYS_ASKED, *upload.source.questions):
            question, default = QUESTIONS[name], getattr(suggested, name)
            if isinstance(question, Flag):
                label = as_text(question.label)
                self.fields[name] = forms.BooleanField(label=label, initial=default, required=False, widget=TickBox)
            else:
                self.fields[name] = InputField(question, default)
        self._levels = {f"level_{index}": level for index, level in enumerate(self._defaults.levels)}
        for (field, level), name in zip(self._levels.items(), upload.floor_names, strict=True):
            choice = replace(LEVEL, label=_("Level of “%(name)s”", name=name), optional=True)
            self.fields[field] = InputField(choice, LEFT_OUT if level is None else level)

    def options(self) -> Options:
        """A floor whose level is not given keeps the one that was guessed."""
        answers = dict(self.cleaned_data)
        given = ((answers.pop(field), guess) for field, guess in self._levels.items())
        levels = as_levels(guess if answer is None else answer for answer, guess in given)
        return replace(self._defaults, **answers, levels=levels)
