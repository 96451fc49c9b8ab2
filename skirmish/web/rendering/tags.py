"""Template tags and filters, available in every template."""

import hashlib
import threading
from collections.abc import Iterable

from cachetools import LRUCache, cached
from django import template
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from skirmish.battles.commands import CHANCE
from skirmish.geometry.shapes import Point, Points
from skirmish.rules import limits
from skirmish.rules.display import METRES
from skirmish.rules.engine.action import Action
from skirmish.rules.engine.distances import Distance
from skirmish.rules.words import Length, Value
from skirmish.web.rendering import wording
from skirmish.web.rendering.length_boxes import box_attributes, label_with_unit, typed_in

CACHED_CHARACTERS = 500_000

register = template.Library()


@register.simple_tag(takes_context=True)
def say(context: template.Context, value: Value) -> SafeString:
    """A phrase as HTML, with lengths in the context's `measure`."""
    return wording.as_html(value, context.get("measure") or METRES)


@register.simple_tag(takes_context=True)
def say_plainly(context: template.Context, value: Value) -> str:
    """For attributes and options, where markup cannot go."""
    return wording.as_text(value, context.get("measure") or METRES)


@register.simple_tag(takes_context=True)
def distance(context: template.Context, metres: float) -> str:
    return say_plainly(context, Length(metres))


@register.inclusion_tag("table/length_field.html", takes_context=True)
def length_field(context: template.Context, name: str, kind: Distance, text: str = "") -> dict[str, object]:
    """A labelled box for a length, in the context's `measure`."""
    measure = typed_in(context.get("measure"))
    label, attributes = label_with_unit(kind.label, measure), flatatt(box_attributes(text, measure, kind.bare))
    return {"name": name, "input": kind, "label": label, "attributes": attributes, "measure": measure}


@register.simple_tag(takes_context=True)
def include_cached(context: template.Context, name: str, **values: object) -> str:
    """Another template, which is given only these values and `measure`. Their `repr` must say all that it shows."""
    return _rendered(name, {**values, "measure": context.get("measure")})


@cached(
    LRUCache(CACHED_CHARACTERS, getsizeof=len),
    key=lambda name, values: (name, repr(values), get_language()),
    lock=threading.Lock(),
)
def _rendered(name: str, values: dict[str, object]) -> str:
    return render_to_string(name, values)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>', name)


@register.simple_tag
def once() -> SafeString:
    """The field by which `web.middleware.once` knows a form that is sent again."""
    key = "-".join(CHANCE.new_id() for _part in range(3))
    return format_html('<input type="hidden" name="once" value="{}" autocomplete="off">', key)


@register.simple_tag
def upload_limit() -> int:
    return limits.UPLOAD_BYTES


@register.simple_tag
def battle_file_limit() -> int:
    return limits.BATTLE_FILE_BYTES


@register.filter
def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")


@register.filter
def dom_id(action: Action) -> str:
    """An id for an action's form that is the same in each rendering, so that a morph leaves it half filled."""
    identity = repr((action.verb, action.fixed, [field.name for field in action.fields]))
    return f"offer-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"


# SVG is never localised, so these give strings.


@register.filter
def n(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


@register.filter
def xy(point: Point) -> str:
    return f"{n(point[0])},{n(point[1])}"


@register.filter
def points(outline: Iterable[Point]) -> str:
    return " ".join(map(xy, outline))


@register.filter
def area(rings: Iterable[Points]) -> str:
    """A path, to the centimetre."""
    return "".join(f"M{' '.join(['%g,%g'] * len(ring)) % _to_the_centimetre(ring)}Z" for ring in rings)


def _to_the_centimetre(ring: Points) -> tuple[float, ...]:
    return tuple([round(each * 100) / 100 for point in ring for each in point])
