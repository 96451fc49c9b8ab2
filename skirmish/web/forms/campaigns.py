"""The forms of a campaign."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.utils.text import normalize_newlines
from django.utils.translation import gettext, gettext_lazy

from skirmish.battles.models import Battle
from skirmish.campaigns.models import Campaign
from skirmish.rules import limits
from skirmish.rules.commands import setup
from skirmish.rules.engine.inputs import Choice, Text
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import _
from skirmish.web.forms.fields import InputField


class ByName(forms.ModelChoiceField):  # type: ignore[type-arg]
    """A choice among rows, which a form names by their `uid`."""

    def __init__(self, rows: QuerySet[Any], label: str, blank: str) -> None:
        super().__init__(rows, label=label, empty_label=blank, to_field_name="uid", required=False)


class CampaignForm(forms.Form):
    """The form for a new campaign. One that starts from a battle takes that battle's rules."""

    def __init__(self, data: QueryDict | None, battles: QuerySet[Battle], first: Battle | None) -> None:
        super().__init__(data, label_suffix="", initial={"battle": first and first.uid})
        rulesets = Choice(_("Rules"), {key: ruleset.title for key, ruleset in RULESETS.items()})
        self.fields |= {
            "name": InputField(setup.NAME, first.name if first else ""),
            "battle": ByName(battles, gettext("First battle"), gettext("None yet")),
            "ruleset": InputField(rulesets, first.ruleset if first else next(iter(RULESETS))),
        }
        self.fields["name"].widget.attrs["autofocus"] = True
        self.fields["battle"].help_text = gettext("Its players keep their seats, and its rules are the campaign's.")


class Paragraphs(forms.CharField):
    """A browser counts a line break as one character, but sends it as two."""

    def to_python(self, value: str | None) -> str | None:
        return super().to_python(value and normalize_newlines(value))


class HandoutForm(forms.Form):
    text = Paragraphs(
        label=gettext_lazy("Text"), required=False, max_length=limits.HANDOUT_LENGTH, widget=forms.Textarea({"rows": 3})
    )
    file = forms.FileField(label=gettext_lazy("Picture"), required=False, widget=forms.FileInput({"accept": "image/*"}))

    def __init__(self, campaign: Campaign, request: HttpRequest | None = None) -> None:
        data, files = (request.POST, request.FILES) if request else (None, None)
        super().__init__(data, files, label_suffix="", auto_id="handout-%s")
        self.fields["title"] = InputField(Text(_("Title"), optional=True))
        self.fields["member"] = ByName(campaign.members.all(), gettext("For"), gettext("Everyone"))

    def clean(self) -> None:
        if not self.errors and not any(map(self.cleaned_data.get, ("title", "text", "file"))):
            raise forms.ValidationError(gettext("Type a note, or choose a picture."))
