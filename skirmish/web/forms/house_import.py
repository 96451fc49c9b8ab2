"""Where in an open battle an uploaded house goes."""

from django import forms
from django.http import QueryDict

from skirmish.formats.maps.house_import import PLACING, Placing
from skirmish.web.forms.fields import InputField


class PlacingForm(forms.Form):
    """A field that is not sent keeps its default."""

    def __init__(self, defaults: Placing, data: QueryDict) -> None:
        shown = {name: question.show(getattr(defaults, name)) for name, question in PLACING.items()}
        super().__init__({**shown, **data.dict()}, label_suffix="")
        self.fields.update({name: InputField(question) for name, question in PLACING.items()})

    def placing(self) -> Placing:
        return Placing(**self.cleaned_data)
