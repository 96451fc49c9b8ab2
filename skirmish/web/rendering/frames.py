"""A page as layers of parts, and the htmx swaps that turn one rendering of it into the next.

A part is rendered again only when what it is made from has changed, and pushed only when its HTML has.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse, groupby
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from skirmish.rules.records.base import differing

T = TypeVar("T")

BY_ID = attrgetter("id")


@dataclass(frozen=True)
class Part:
    """A template and its data: the least that is rendered and pushed. Its root element must take the `id`."""

    id: str
    template: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class Layer(Generic[T]):
    """The contents of the page's element with the id `name`: a part for each source.

    A short layer's sources are simply its parts. A long one gives `part`, which is called only for a source that has
    changed, and as `context` whatever else that function reads.
    """

    name: str
    sources: Sequence[T]
    part: Callable[[T], Part] | None = None
    context: object = None
    key: Callable[[T], Hashable] = BY_ID
    is_svg: bool = False


class RenderedPart(NamedTuple):
    id: str
    html: str


class RenderedLayer(NamedTuple):
    """A rendered layer. It does not keep the layer's `part`, and so nothing that the function holds on to."""

    name: str
    is_svg: bool
    context: object
    source_list: Sequence[object]
    sources: Mapping[Hashable, object]
    parts: Mapping[Hashable, RenderedPart]

    @property
    def html(self) -> str:
        return _joined(self.parts.values())

    def swap(self, how: str, html: str) -> str:
        """An out-of-band swap. Its wrapper gives the parser the right namespace, and htmx strips it."""
        wrapper = "svg" if self.is_svg else "div"
        return f'<{wrapper} hx-swap-oob="{escape(how)}">{html}</{wrapper}>'

    def whole(self) -> str:
        return self.swap(f"innerMorph:#{self.name}", self.html)


class Frame:
    """One rendering of some layers."""

    def __init__(self, layers: Iterable[Layer[Any]], *others: "Frame") -> None:
        """Reuses any part that one of the others, in the same language, made from the same source."""
        self._layers: dict[str, RenderedLayer] = {
            layer.name: _render_layer(layer, [old._layers[layer.name] for old in others if layer.name in old._layers])
            for layer in layers
        }

    @property
    def html(self) -> dict[str, SafeString]:
        return {name: mark_safe(layer.html) for name, layer in self._layers.items()}

    @property
    def snapshot(self) -> str:
        return "".join(layer.whole() for layer in self._layers.values())

    def changes_since(self, previous: "Frame") -> str:
        return "".join(swap for name, layer in self._layers.items() for swap in _changes(layer, previous._layers[name]))


def _render_layer(layer: Layer[Any], others: Sequence[RenderedLayer]) -> RenderedLayer:
    def is_alike(other: RenderedLayer) -> bool:
        return other.context == layer.context

    latest = next(filter(is_alike, others), None) or RenderedLayer(layer.name, layer.is_svg, layer.context, (), {}, {})
    if latest.source_list == layer.sources:
        return latest if latest.source_list is layer.sources else latest._replace(source_list=layer.sources)
    sources = dict(zip(map(layer.key, layer.sources), layer.sources, strict=True))
    parts: dict[Hashable, Any] = dict(zip(sources, map(latest.parts.get, sources), strict=True))
    for key in differing(latest.sources, sources):
        reusable = (each.parts[key] for each in others if each.sources.get(key) == sources[key] and is_alike(each))
        parts[key] = next(reusable, None) or _render_part(layer, sources[key])
    return RenderedLayer(layer.name, layer.is_svg, layer.context, layer.sources, sources, parts)


def _render_part(layer: Layer[Any], source: Any) -> RenderedPart:
    part = layer.part(source) if layer.part else source
    lines = render_to_string(part.template, {"id": part.id, **part.data}).splitlines()
    return RenderedPart(part.id, " ".join(filter(None, map(str.strip, lines))))


def _changes(layer: RenderedLayer, previous: RenderedLayer) -> Iterator[str]:
    new, old = layer.parts, previous.parts
    if new is old:
        return
    order = list(new)
    if order != list(old):
        if list(filter(old.__contains__, new)) != list(filter(new.__contains__, old)):
            yield layer.whole()
            return
        yield from (layer.swap(f"delete:#{old[key].id}", "") for key in filterfalse(new.__contains__, old))
        where = f"afterbegin:#{layer.name}"
        for is_known, run in groupby(order, old.__contains__):
            parts = list(map(new.__getitem__, run))
            if not is_known:
                yield layer.swap(where, _joined(parts))
            where = f"afterend:#{parts[-1].id}"
    for key in filter(old.__contains__, differing(old, new)):
        yield layer.swap(f"outerMorph target:#{new[key].id} strip:true", new[key].html)


def _joined(parts: Iterable[RenderedPart]) -> str:
    return "".join([each.html for each in parts])
