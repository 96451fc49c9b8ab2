"""A Django form field that reads its text as a command's field does."""

from typing import Any

from django import forms

from skirmish.rules.display import METRES, Measure
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Input, Number
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.rendering.length_boxes import box_attributes, label_with_unit
from skirmish.web.rendering.wording import as_text


class LengthBox(forms.TextInput):
    """A box that shows a length in some unit."""

    def __init__(self, kind: Distance, measure: Measure) -> None:
        super().__init__({"inputmode": "decimal"})
        self._kind, self._measure = kind, measure

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        box = box_attributes(value or "", self._measure, self._kind.bare)
        return super().get_context(name, box.pop("value"), (attrs or {}) | box)


class InputField(forms.Field):
    """A Django field over one of the rules' inputs. Make it in a form's `__init__`, once the language is known."""

    def __init__(self, kind: Input, initial: Any = None, measure: Measure = METRES) -> None:
        widget: forms.Widget = forms.TextInput({"inputmode": "decimal"} if isinstance(kind, Number) else {})
        if isinstance(kind, Choice):
            widget = forms.Select(choices=[(value, as_text(label)) for value, label in kind.options.items()])
        if isinstance(kind, Distance):
            widget = LengthBox(kind, measure)
        super().__init__(
            label=label_with_unit(kind.label, measure) if isinstance(kind, Distance) else as_text(kind.label),
            help_text=as_text(kind.hint or "", measure),
            initial=kind.show(initial),
            required=not kind.optional,
            widget=widget,
        )
        self._kind, self._measure = kind, measure

    def clean(self, value: str | None) -> Any:
        try:
            return self._kind.read(value or "")
        except Refusal as refusal:
            raise forms.ValidationError(as_text(refusal.reason, self._measure), code=refusal.code) from None
