"""A page as layers of parts, and the htmx swaps that turn one rendering of it into the next.

A section's layers are built again only when its inputs have changed, a part is rendered again only when its source has,
and it is pushed only when its HTML has.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, groupby
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple

from django.template import Context, Engine
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from skirmish.rules.records.base import differing

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

BY_ID = attrgetter("id")
DELETIONS = '<svg hx-swap-oob="delete:', '<div hx-swap-oob="delete:'


class Part(NamedTuple):
    """A template and its data: the least that is rendered and pushed. Its root element must take the `id`."""

    id: str
    template: str
    data: Mapping[str, object]


class Layer(NamedTuple, Generic[T]):
    """The contents of the page's element with the id `name`: a part for each source.

    A short layer's sources are simply its parts. A long one gives `part`, which is called only for a source that has
    changed, and as `context` whatever else that function reads. Unless it `is_translated`, all languages share it.
    """

    name: str
    sources: Sequence[T]
    part: Callable[[T], Part] | None = None
    context: object = None
    key: Callable[[T], Hashable] = BY_ID
    is_svg: bool = False
    is_translated: bool = True


class Section:
    """Some layers, as the function that builds them and its inputs. It must read nothing else."""

    def __init__(self, build: Callable[[*Inputs], Iterable[Layer[Any]]], *inputs: *Inputs) -> None:
        self.build: Callable[..., Iterable[Layer[Any]]] = build
        self.inputs: tuple[object, ...] = inputs

    @property
    def layers(self) -> Iterable[Layer[Any]]:
        return self.build(*self.inputs)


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


class RenderedSection(NamedTuple):
    inputs: object
    layers: Mapping[str, RenderedLayer]


class Frame:
    """One rendering of some layers and sections, in the active language."""

    def __init__(self, contents: Iterable[Layer[Any] | Section], *others: "Frame") -> None:
        """Reuses whatever one of the others made from the same inputs, and tries them in order."""
        self.language = get_language()
        self._layers: dict[str, RenderedLayer] = {}
        self._sections: dict[Hashable, RenderedSection] = {}
        for each in contents:
            if isinstance(each, Section):
                section = self._sections[each.build] = self._section(each, others)
                self._layers.update(section.layers)
            else:
                self._layers[each.name] = self._layer(each, others)

    @property
    def html(self) -> dict[str, SafeString]:
        return {name: mark_safe(layer.html) for name, layer in self._layers.items()}

    @property
    def snapshot(self) -> str:
        return "".join(layer.whole() for layer in self._layers.values())

    def changes_since(self, previous: "Frame") -> str:
        old = previous._layers
        changed = [layer for name, layer in self._layers.items() if layer.parts is not old[name].parts]
        swaps = [swap for layer in changed for swap in _changes(layer, old[layer.name])]
        # Deletions go first, or a part that has moved to an earlier layer would be found there by its id.
        return "".join(sorted(swaps, key=lambda swap: not swap.startswith(DELETIONS)))

    def _section(self, section: Section, others: Sequence["Frame"]) -> RenderedSection:
        inputs = self.language, section.inputs
        for other in others:
            if (rendered := other._sections.get(section.build)) and rendered.inputs == inputs:
                return rendered
        return RenderedSection(inputs, {layer.name: self._layer(layer, others) for layer in section.layers})

    def _layer(self, layer: Layer[Any], others: Sequence["Frame"]) -> RenderedLayer:
        context = layer.is_translated and self.language, layer.context
        alike = []
        for other in others:
            if (rendered := other._layers.get(layer.name)) and rendered.context == context:
                if rendered.source_list == layer.sources:
                    return rendered
                alike.append(rendered)
        sources = dict(zip(map(layer.key, layer.sources), layer.sources, strict=True))
        return RenderedLayer(layer.name, layer.is_svg, context, layer.sources, sources, _parts(layer, sources, alike))


def _parts(
    layer: Layer[Any], sources: Mapping[Hashable, object], alike: Sequence[RenderedLayer]
) -> dict[Hashable, RenderedPart]:
    latest_sources, latest_parts = (alike[0].sources, alike[0].parts) if alike else ({}, {})
    parts: dict[Hashable, Any] = dict(zip(sources, map(latest_parts.get, sources), strict=True))
    for key in differing(latest_sources, sources):
        reusable = (each.parts[key] for each in alike[1:] if each.sources.get(key) == sources[key])
        parts[key] = next(reusable, None) or _render_part(layer, sources[key])
    return parts


def _render_part(layer: Layer[Any], source: Any) -> RenderedPart:
    part = layer.part(source) if layer.part else source
    context = Context({"id": part.id, **part.data}, use_l10n=not layer.is_svg)
    lines = Engine.get_default().get_template(part.template).render(context).splitlines()
    return RenderedPart(part.id, " ".join(filter(None, map(str.strip, lines))))


def _changes(layer: RenderedLayer, previous: RenderedLayer) -> Iterator[str]:
    new, old = layer.parts, previous.parts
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
