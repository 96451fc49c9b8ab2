"""A page as layers of parts, and the htmx swaps that turn one rendering of it into the next.

A part is rendered again only when its data has changed, and pushed only when its HTML has.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe


@dataclass(frozen=True)
class Part:
    """The template's root element must take the `id`."""

    id: str
    template: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class Layer:
    """The contents of the page's element with the id `name`."""

    name: str
    parts: Sequence[Part]
    is_svg: bool = False


@dataclass(frozen=True)
class Rendered:
    part: Part
    html: str


class Frame:
    def __init__(self, layers: Iterable[Layer], previous: "Frame | None" = None) -> None:
        self._layers = list(layers)
        self._rendered: dict[str, dict[str, Rendered]] = {
            layer.name: _render(layer, previous._rendered[layer.name] if previous else {}) for layer in self._layers
        }

    @property
    def html(self) -> dict[str, SafeString]:
        return {name: mark_safe(_joined(parts.values())) for name, parts in self._rendered.items()}

    @cached_property
    def snapshot(self) -> str:
        return "".join(map(self._whole, self._layers))

    def changes_since(self, previous: "Frame") -> str:
        return "".join(swap for layer in self._layers for swap in self._changes(layer, previous._rendered[layer.name]))

    def _whole(self, layer: Layer) -> str:
        return _swap(layer, f"innerMorph:#{layer.name}", _joined(self._rendered[layer.name].values()))

    def _changes(self, layer: Layer, old: Mapping[str, Rendered]) -> Iterator[str]:
        new = self._rendered[layer.name]
        if [each for each in new if each in old] != [each for each in old if each in new]:
            yield self._whole(layer)
            return
        where = f"afterbegin:#{layer.name}"
        for is_known, run in groupby(new.values(), lambda each: each.part.id in old):
            if not is_known:
                yield _swap(layer, where, _joined(run))
                continue
            for each in run:
                where = f"afterend:#{each.part.id}"
                if each.html != old[each.part.id].html:
                    yield _swap(layer, f"outerMorph target:#{each.part.id} strip:true", each.html)
        yield from (_swap(layer, f"delete:#{part_id}", "") for part_id in old if part_id not in new)


def _render(layer: Layer, old: Mapping[str, Rendered]) -> dict[str, Rendered]:
    rendered = {}
    for part in layer.parts:
        known = old.get(part.id)
        if known is None or known.part != part:
            lines = render_to_string(part.template, {"id": part.id, **part.data}).splitlines()
            known = Rendered(part, " ".join(filter(None, map(str.strip, lines))))
        rendered[part.id] = known
    return rendered


def _joined(parts: Iterable[Rendered]) -> str:
    return "".join(each.html for each in parts)


def _swap(layer: Layer, how: str, html: str) -> str:
    """The wrapper gives the parser the right namespace, and htmx strips it."""
    wrapper = "svg" if layer.is_svg else "div"
    return f'<{wrapper} hx-swap-oob="{escape(how)}">{html}</{wrapper}>'
