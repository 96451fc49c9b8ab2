"""A map that came as several files: the floors of one building, or a scene and its pictures."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from skirmish.formats.files import bad_file
from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.floor_levels import heights_from_names, is_roof, levels_from_heights
from skirmish.formats.maps.floor_plan import FloorPlan, base_name
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.formats.maps.stacking import about
from skirmish.formats.maps.traced import TracedMap
from skirmish.geometry.grid import GROUND
from skirmish.rules import limits
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, _

STRETCHED = _("The picture has another shape than the map, and was stretched to fit. Check that it is the right one.")
OTHER_SCALE = _("Its squares are of another size than the first file's, and were taken to be the same.")
SHAPE_TOLERANCE = 0.02
# A map and a picture for each floor of the tallest building.
MOST_FILES = 2 * int(limits.STOREYS.high + limits.CELLARS.high)


class FileSet(TracedMap):
    """Traced maps, each after its file's name, read as one."""

    def __init__(self, maps: Sequence[tuple[str, MapSource]]) -> None:
        self._maps = [(name, _traced(name, source, is_alone=len(maps) == 1)) for name, source in maps]
        self._first = first = self._maps[0][1]
        self.format, self.format_title, self.title = first.format, first.format_title, first.title
        self.questions = tuple(dict.fromkeys(each for _name, source in self._maps for each in source.questions))
        self.floors = tuple(
            floor._replace(name=floor.name or name) for name, source in self._maps for floor in source.floors
        )
        # The width and height of each picture that came as a file of its own, by its floor's index.
        self.picture_sizes: Mapping[int, tuple[int, int]] = {}
        self._names = [source.title or PurePath(name).stem for name, source in self._maps]
        if len(maps) > 1:
            self.title = _shared_start(self._names)

    @property
    def defaults(self) -> Options:
        if len(self._maps) == 1:
            return self._first.defaults
        has_roof = 0 < sum(map(is_roof, self._names)) < len(self._names)
        levels = levels_from_heights(heights_from_names(self._names), has_roof=has_roof)
        return replace(self._first.defaults, levels=levels)

    @property
    def suggestions(self) -> Json:
        """The ground's, since a cellar is dark at any hour."""
        levels = self.defaults.levels
        return self._maps[levels.index(GROUND) if len(self._maps) > 1 and GROUND in levels else 0][1].suggestions

    def plans(self, options: Options) -> list[FloorPlan]:
        plans = [plan for _name, source in self._maps for plan in source.plans(options)]
        for index, (width, height) in self.picture_sizes.items():
            across, down = plans[index].picture_m[2:]
            fits = math.isclose(width / height, across / down, rel_tol=SHAPE_TOLERANCE)
            plans[index] = replace(plans[index], picture_note=None if fits else STRETCHED)
        return plans

    def warnings(self) -> Iterator[Phrase]:
        for name, source in self._maps:
            yield from (about(name, each) if len(self._maps) > 1 else each for each in source.warnings())
            if source.defaults.square_m != self._first.defaults.square_m:
                yield about(name, OTHER_SCALE)

    def figures(self, draft: Draft) -> Json:
        return {"size_cells": draft.size_cells}

    def floors_for(self, pictures: Sequence[str]) -> list[int]:
        """The floor that each of these picture files belongs to. A later picture replaces an earlier one.

        That is the floor which names it or is named like it, or else the next that has no picture.
        """
        named = [self._floor_named(picture) for picture in pictures]
        has_own = [source.picture is not None for _name, source in self._maps for _floor in source.floors]
        levels = self.defaults.levels
        bare = (index for index in range(len(self.floors)) if index not in named and not has_own[index])
        # Whoever brings one picture for a scene of several levels means the ground's.
        free = iter(sorted(bare, key=lambda index: bool(levels) and levels[index] != GROUND))
        floors = []
        for picture, floor in zip(pictures, named, strict=True):
            if floor is None and (floor := next(free, 0 if len(self.floors) == 1 else None)) is None:
                reason = _("Every floor has a picture. To replace one, name “%(name)s” after its floor.", name=picture)
                raise bad_file("spare-picture", reason)
            floors.append(floor)
        return floors

    def _floor_named(self, picture: str) -> int | None:
        floors = enumerate(self.floors)
        return next((index for index, floor in floors if _stem(picture) in filter(None, map(_stem, floor))), None)


def check_file_count(count: int) -> None:
    if count > MOST_FILES:
        raise bad_file("limit", _("One map can be made of at most %(limit)s files.", limit=MOST_FILES))


def _traced(name: str, source: MapSource, *, is_alone: bool) -> TracedMap:
    if not isinstance(source, TracedMap):
        reason = _("“%(name)s” must be imported alone. Only Universal VTT and Foundry maps take more files.", name=name)
        raise bad_file("not-a-floor", reason)
    if len(source.floors) > 1 and not is_alone:
        raise bad_file("not-a-floor", _("“%(name)s” has its own floors, so only pictures can join it.", name=name))
    return source


def _stem(path: str) -> str:
    return "".join(filter(str.isalnum, PurePath(base_name(path)).stem.casefold()))


def _shared_start(names: Sequence[str]) -> str:
    """The words that all the names begin with, which name the building."""
    columns = zip(*(name.replace("_", " ").replace("-", " ").split() for name in names), strict=False)
    words = (column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
    title = " ".join(word for word in words if word.lower() not in ("floor", "level"))
    return title[:1].upper() + title[1:]
