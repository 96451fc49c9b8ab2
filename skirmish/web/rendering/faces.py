"""Template tags for a unit's face, and for the vendored icons."""

from functools import lru_cache

from django import template
from django.templatetags.static import static

from skirmish.rules.emblems import DEFAULT_EMBLEM, EMBLEMS

register = template.Library()


def emblem_file(emblem: str) -> str:
    """The static file of an emblem. A ruleset may name one that this Skirmish lacks."""
    return f"vendor/game-icons/{EMBLEMS.get(emblem, EMBLEMS[DEFAULT_EMBLEM]).icon}.svg"


@register.filter
@lru_cache(len(EMBLEMS))
def emblem_address(emblem: str) -> str:
    return f"{static(emblem_file(emblem))}#icon"
