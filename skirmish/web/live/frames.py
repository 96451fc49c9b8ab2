"""A page as layers of parts, and the htmx swaps that turn one rendering of it into the next.

A part is rendered again only when what it is made from has changed, and pushed only when its HTML has.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

T = TypeVar("T")


@dataclass(frozen=True)
class Part:
    """The template's root element must take the `id`."""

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
    key: Callable[[T], Hashable] = attrgetter("id")
    is_svg: bool = False


class Piece(NamedTuple):
    source: object
    id: str
    html: str


class Drawn(NamedTuple):
    """A rendered layer. It does not keep the layer's `part`, and so nothing that the function holds on to."""

    name: str
    is_svg: bool
    sources: Sequence[object]
    context: object
    pieces: Mapping[Hashable, Piece]

    @property
    def html(self) -> str:
        return _joined(self.pieces.values())

    def swap(self, how: str, html: str) -> str:
        """The wrapper gives the parser the right namespace, and htmx strips it."""
        wrapper = "svg" if self.is_svg else "div"
        return f'<{wrapper} hx-swap-oob="{escape(how)}">{html}</{wrapper}>'

    def whole(self) -> str:
        return self.swap(f"innerMorph:#{self.name}", self.html)


class Frame:
    def __init__(self, layers: Iterable[Layer[Any]], *others: "Frame") -> None:
        """It takes over any part that one of the others, in the same language, made from the same source."""
        self._drawn: dict[str, Drawn] = {
            layer.name: _draw(layer, [each._drawn[layer.name] for each in others if layer.name in each._drawn])
            for layer in layers
        }

    @property
    def html(self) -> dict[str, SafeString]:
        return {name: mark_safe(drawn.html) for name, drawn in self._drawn.items()}

    @property
    def snapshot(self) -> str:
        return "".join(drawn.whole() for drawn in self._drawn.values())

    def changes_since(self, previous: "Frame") -> str:
        return "".join(swap for name, drawn in self._drawn.items() for swap in _changes(drawn, previous._drawn[name]))


def _draw(layer: Layer[Any], others: Sequence[Drawn]) -> Drawn:
    others = [each for each in others if each.context == layer.context]
    if others and others[0].sources == layer.sources:
        return others[0]._replace(sources=layer.sources)
    latest, pieces = others[0].pieces if others else {}, {}
    for key, source in zip(map(layer.key, layer.sources), layer.sources, strict=True):
        piece = latest.get(key)
        if piece is None or piece.source is not source:
            known = (each for other in others if (each := other.pieces.get(key)) and each.source == source)
            piece = Piece(source, *(found[1:] if (found := next(known, None)) else _render(layer, source)))
        pieces[key] = piece
    return Drawn(layer.name, layer.is_svg, layer.sources, layer.context, pieces)


def _render(layer: Layer[Any], source: Any) -> tuple[str, str]:
    part = layer.part(source) if layer.part else source
    lines = render_to_string(part.template, {"id": part.id, **part.data}).splitlines()
    return part.id, " ".join(filter(None, map(str.strip, lines)))


def _changes(drawn: Drawn, previous: Drawn) -> Iterator[str]:
    new, old = drawn.pieces, previous.pieces
    if new is old:
        return
    if list(filter(old.__contains__, new)) != list(filter(new.__contains__, old)):
        yield drawn.whole()
        return
    last = None
    for is_known, run in groupby(new, old.__contains__):
        if not is_known:
            where = f"afterend:#{last.id}" if last else f"afterbegin:#{drawn.name}"
            yield drawn.swap(where, _joined(new[key] for key in run))
            continue
        for key in run:
            if (last := new[key]).html != old[key].html:
                yield drawn.swap(f"outerMorph target:#{last.id} strip:true", last.html)
    yield from (drawn.swap(f"delete:#{old[key].id}", "") for key in old if key not in new)


def _joined(pieces: Iterable[Piece]) -> str:
    return "".join([each.html for each in pieces])
