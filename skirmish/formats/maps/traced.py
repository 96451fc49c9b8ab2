"""The base class of the maps that are pictures with walls traced over them, and can be the floors of a building."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skirmish.formats.maps.draft import Draft, check_squares
from skirmish.formats.maps.floor_levels import floors_by_level
from skirmish.formats.maps.floor_plan import FloorPlan
from skirmish.formats.maps.lights import add_lights
from skirmish.formats.maps.lining_up import has_same_frame, shift_onto
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.formats.maps.stacking import Stacker, Storey, about
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Phrase, _

NO_STAIRS = _("No stairs come with the floors. Place them in the Draw tab, or nobody can walk from one to another.")
LINED_UP = _("Its picture has another size or origin than the ground's, so it was lined up by its walls. Check it.")


class FloorLabel(NamedTuple):
    """What a file calls one of its floors, and the path that it gives for that floor's picture."""

    name: str = ""
    picture: str = ""


class TracedMap(MapSource):
    """A map of one floor or several. The draft calls each floor's picture by that floor's index."""

    floors: tuple[FloorLabel, ...]

    @abstractmethod
    def plans(self, options: Options) -> list[FloorPlan]:
        """One for each of `floors`."""

    def warnings(self) -> Iterator[Phrase]:
        """Those that are about no one floor."""
        yield from ()

    def ground_floor(self, options: Options) -> int:
        return floors_by_level(options.levels or (GROUND,))[GROUND]

    def draft(self, options: Options) -> Draft:
        floors, plans = floors_by_level(options.levels or (GROUND,)), self.plans(options)
        chosen = {level: plans[index] for level, index in sorted(floors.items())}
        placed = {level: plan.scaled(options.square_m) for level, plan in _lined_up(chosen).items()}
        right, bottom = (max(plan.bounds[side] for plan in placed.values()) for side in (2, 3))
        draft = Draft(size_m=(right, bottom), cell_m=options.square_m, picture_m=placed[GROUND].picture_m)
        draft.warnings += [*_notes(chosen), *self.warnings()]
        if len(placed) == 1:
            placed[GROUND].draw(draft)
        else:
            storeys = {
                level: Storey(placed[level], str(index), roofed=options.levels[index] != ROOF)
                for level, index in floors.items()
            }
            Stacker(draft, storeys).draw()
        lamps = {level: plan.lamps for level, plan in placed.items()}
        add_lights(draft, lamps, {level: plan.closed_objects for level, plan in placed.items()})
        return draft


def _lined_up(plans: Mapping[int, FloorPlan]) -> dict[int, FloorPlan]:
    """On the ground's plan, and then moved together until none is off the map's top or left."""
    moved = {level: plan.moved(shift_onto(plan, plans[GROUND])) for level, plan in plans.items()}
    left, top = (math.floor(min(plan.bounds[side] for plan in moved.values())) for side in (0, 1))
    moved = {level: plan.moved((-left, -top)) for level, plan in moved.items()}
    check_squares(*(max(plan.bounds[side] for plan in moved.values()) for side in (2, 3)))
    return moved


def _notes(plans: Mapping[int, FloorPlan]) -> Iterator[Phrase]:
    """What holds for every floor is said once."""
    if len(plans) > 1:
        yield NO_STAIRS
    common = [note for note in plans[GROUND].notes if all(note in plan.notes for plan in plans.values())]
    yield from common
    for level, plan in plans.items():
        notes = plan.notes if has_same_frame(plan, plans[GROUND]) else (*plan.notes, LINED_UP)
        yield from (about(level_name(level), note) for note in notes if note not in common)
