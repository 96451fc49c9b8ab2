"""The form for a library unit's emblem, portrait and size."""

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library.models import LibraryUnit
from skirmish.rules.emblems import EMBLEM_CHOICES
from skirmish.rules.engine.command import SIZE
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.wording import as_text


class FaceForm(forms.Form):
    """Its fields have a prefix, since a ruleset's columns may have any name."""

    prefix = "face"

    def __init__(self, entry: LibraryUnit | None, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self._portrait, self._emblem = (entry.portrait, entry.emblem) if entry else ("", "")
        choices = [(key, as_text(label)) for key, label in EMBLEM_CHOICES.items()]
        self.fields["emblem"] = forms.ChoiceField(
            label=_("Emblem"), choices=choices, required=False, initial=self._emblem
        )
        self._size = entry.size if entry else 1
        self.fields["size"] = InputField(replace(SIZE, optional=True), self._size)
        if self._portrait:
            self.fields["remove"] = forms.BooleanField(label=_("Remove the portrait"), required=False)

    def put_on(self, unit: ListedUnit) -> ListedUnit:
        emblem = self.cleaned_data["emblem"] if self.add_prefix("emblem") in self.data else self._emblem
        portrait = "" if self.cleaned_data.get("remove") else self._portrait
        return replace(unit, portrait=portrait, emblem=emblem, size=self.cleaned_data["size"] or self._size)
