"""Where in an open battle an uploaded house goes."""

from django import forms
from django.http import QueryDict

from skirmish.formats.maps.house_import import PLACING, Placing
from skirmish.rules.display import Measure
from skirmish.web.forms.fields import InputField
from skirmish.web.rendering.length_boxes import typed_in


class PlacingForm(forms.Form):
    """A field that is not sent keeps its default."""

    def __init__(self, defaults: Placing, data: QueryDict, measure: Measure) -> None:
        shown = {name: question.show(getattr(defaults, name)) for name, question in PLACING.items()}
        super().__init__({**shown, **data.dict()}, label_suffix="")
        self.measure = typed_in(measure)
        self.fields.update({name: InputField(question, measure=self.measure) for name, question in PLACING.items()})

    def placing(self) -> Placing:
        return Placing(**self.cleaned_data)
