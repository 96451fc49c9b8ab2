"""Sentences as data, to be put into the reader's language when shown.

`_`, `ngettext` and `pgettext` have gettext's names so that its tools collect the text. They translate nothing.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct


class Length(Struct, frozen=True, tag="length"):
    """A distance, shown in the battle's unit of length."""

    metres: float


class Mention(Struct, frozen=True, tag="unit"):
    """A unit as it was called at the time. Whoever cannot see it reads "Someone"."""

    id: str
    name: str
    side: str


class Secret(Struct, frozen=True, tag="secret"):
    """Something off a unit's sheet. Whoever may not read that sheet gets its event's `closed` sentence."""

    unit: str
    value: "Value"


class Listing(Struct, frozen=True, tag="list"):
    """Values separated by commas."""

    items: "tuple[Value, ...]"


class Phrase(Struct, frozen=True, tag="phrase", omit_defaults=True):
    """English text with `%(name)s` places, and what goes in them. With a plural, `count` picks the form.

    A `context` tells a translator which of the text's meanings this is.
    """

    text: str
    values: "dict[str, Value]" = {}
    plural: str = ""
    context: str = ""

    def saying(self, values: "dict[str, Value]") -> "Phrase":
        """The same text with other values in its places."""
        return Phrase(self.text, values, self.plural, self.context)


Value = str | int | float | Length | Mention | Secret | Listing | Phrase
# Puts a value into some language: `in_english`, or the web layer's `as_text`.
Say = Callable[[Value], str]

# What is stored in place of a secret, for a viewpoint that may not know it.
WITHHELD = "?"


def _(text: str, /, **values: Value) -> Phrase:
    return Phrase(text, values)


def ngettext(singular: str, plural: str, count: int = 1, /, **values: Value) -> Phrase:
    return Phrase(singular, {"count": count, **values}, plural)


def pgettext(context: str, text: str, /, **values: Value) -> Phrase:
    return Phrase(text, values, context=context)


def leaves(values: Iterable[Value]) -> Iterator[Value]:
    """These values, with each listing and phrase replaced by what is in it."""
    for value in values:
        match value:
            case Listing(items):
                yield from leaves(items)
            case Phrase(values=inner):
                yield from leaves(inner.values())
            case _:
                yield value


def in_english(value: Value) -> str:
    """For the command line and for tests. The web layer has the translating counterpart."""
    match value:
        case Phrase(text, values, plural):
            form = plural if plural and values["count"] != 1 else text
            return form % {name: in_english(each) for name, each in values.items()}
        case Length(metres):
            return f"{round(metres, 1):g} m"
        case Mention(name=name):
            return name
        case Secret(value=inner):
            return in_english(inner)
        case Listing(items):
            return ", ".join(map(in_english, items))
        case float():
            return f"{value:g}"
    return str(value)
