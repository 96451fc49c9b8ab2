"""The base class of the map readers."""

import math
from abc import ABC, abstractmethod
from typing import Annotated

import msgspec

from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.options import Options
from skirmish.geometry.shapes import Point, Points, edges
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, in_english

Coordinate = Annotated[float, msgspec.Meta(ge=-1e8, le=1e8)]


class XY(msgspec.Struct, frozen=True):
    """A point, as map files write it."""

    x: Coordinate
    y: Coordinate


class MapSource(ABC):
    """One map file that has been read. Each format has a subclass."""

    format: str
    format_title: Phrase
    # The name the file gives itself, if any.
    title = ""
    # The options that matter to this file, beyond those always asked.
    questions: tuple[str, ...] = ()

    @property
    def defaults(self) -> Options:
        return Options()

    @property
    def suggestions(self) -> Json:
        """The answers that the preview starts with in place of the defaults. A script gets them only by asking."""
        return {}

    @property
    def picture(self) -> bytes | None:
        """The picture inside the file, not yet decoded."""
        return None

    def lightened(self, document: Json) -> Json:
        """The document to keep once its picture has been taken out. It reads as the same map."""
        return document

    @abstractmethod
    def draft(self, options: Options) -> Draft: ...

    @abstractmethod
    def figures(self, draft: Draft) -> Json:
        """At least `size_cells`, and whichever other figures of `describe` are not zero."""

    def overview(self, options: Options) -> "Overview | None":
        """A sketch of the whole, for a map of which a part can be chosen."""
        return None

    def describe(self) -> Json:
        draft = self.draft(self.defaults)
        return {
            "format": self.format,
            **dict.fromkeys(("size_cells", "walls", "wall_length_cells", "doors", "windows", "buildings", "lights"), 0),
            **self.figures(draft),
            "has_picture": self.picture is not None,
            "warnings": [in_english(warning) for warning in draft.warnings],
        }


class Overview(msgspec.Struct, frozen=True):
    """A small drawing of a whole town, for choosing a part of it.

    In metres from the top left corner of the whole. `part` is the outline of what will be imported.
    """

    size_m: Point
    houses: tuple[Points, ...]
    water: tuple[Points, ...]
    part: Points


def wall_figures(lines: list[Points], square_m: float) -> Json:
    segments = [segment for line in lines for segment in edges(line, closed=False)]
    return {
        "walls": len(segments),
        "wall_length_cells": round(sum(math.dist(*each) for each in segments) / square_m, 2),
    }
