"""A Django form field that reads its text as a command's field does."""

from typing import Any

from django import forms

from skirmish.rules.engine.inputs import Choice, Input, Number
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.rendering.wording import as_text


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
