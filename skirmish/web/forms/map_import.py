"""The questions that one uploaded map leaves open."""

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


class ImportForm(forms.Form):
    """The options of a map import. Its fields depend on the file."""

    def __init__(self, upload: Upload, data: QueryDict | None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self._defaults = upload.defaults
        for name in (*ALWAYS_ASKED, *upload.source.questions):
            question, default = QUESTIONS[name], getattr(self._defaults, name)
            if isinstance(question, Flag):
                self.fields[name] = forms.BooleanField(label=as_text(question.label), initial=default, required=False)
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
