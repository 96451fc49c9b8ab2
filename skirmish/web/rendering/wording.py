"""Puts the rules' phrases into the reader's language."""

from django.utils.formats import number_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext, pgettext

from skirmish.rules.display import METRES, Measure
from skirmish.rules.words import Length, Listing, Mention, Phrase, Value


def as_text(value: Value, measure: Measure = METRES) -> str:
    return _say(value, measure, html=False)


def as_html(value: Value, measure: Measure = METRES) -> SafeString:
    return mark_safe(_say(value, measure, html=True))


def number(value: float, places: int = 2) -> str:
    return number_format(f"{value:.{places}f}".rstrip("0").rstrip(".")).replace("-", "−")


def _translated(phrase: Phrase) -> str:
    count = phrase.values.get("count")
    if phrase.plural and isinstance(count, int):
        return ngettext(phrase.text, phrase.plural, count)
    return pgettext(phrase.context, phrase.text) if phrase.context else gettext(phrase.text)


def _say(value: Value, measure: Measure, *, html: bool) -> str:
    """With `html`, each leaf and each translated sentence is escaped before they are put together."""
    match value:
        case Phrase(values=values):
            form = _translated(value)
            said = {name: _say(each, measure, html=html) for name, each in values.items()}
            return (escape(form) if html else form) % said
        case Length(metres):
            length = measure.phrase.saying({"number": number(metres / measure.metres, 1)})
            return _say(length, measure, html=html).replace(" ", "\N{NO-BREAK SPACE}")
        case Listing(items):
            return ", ".join(_say(item, measure, html=html) for item in items)
        case Mention(name=name):
            return format_html("<b>{}</b>", name) if html else name
        case int() | float():
            return number(value)
        case str():
            return escape(value) if html else value
    return "?"  # A secret that the redactor has not resolved is never shown.
