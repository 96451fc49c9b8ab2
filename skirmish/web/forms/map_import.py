"""The questions that one uploaded map leaves open."""

from dataclasses import replace

from django import forms
from django.http import QueryDict

from skirmish.battles.map_imports import Upload
from skirmish.formats.maps.options import ALWAYS_ASKED, QUESTIONS, Options
from skirmish.rules.engine.inputs import Flag
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text


class ImportForm(forms.Form):
    """The options of a map import. Its fields depend on the file."""

    def __init__(self, upload: Upload, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self._defaults = upload.defaults
        for name in (*ALWAYS_ASKED, *upload.source.questions):
            question, default = QUESTIONS[name], getattr(self._defaults, name)
            if isinstance(question, Flag):
                self.fields[name] = forms.BooleanField(label=as_text(question.label), initial=default, required=False)
            else:
                self.fields[name] = InputField(question, default)

    def options(self) -> Options:
        return replace(self._defaults, **self.cleaned_data)
