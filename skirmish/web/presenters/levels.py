"""The level picker, which only a battle with floors has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any

from skirmish.geometry.grid import ROOF
from skirmish.geometry.levels import is_upstairs
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.rendering.frames import Layer, Part, Section


def level_sign(level: int) -> str:
    """As on a lift's buttons."""
    return "⌂" if level == ROOF else str(level - 1 if is_upstairs(level) else level).replace("-", "−")


def levels_section(perspective: Perspective) -> Section:
    plan = perspective.plan
    if not plan.floors:
        return Section(_picker, [], {})
    return Section(_picker, plan.levels, Counter(map(attrgetter("position.level"), perspective.units.values())))


def _picker(levels: Sequence[int], units_seen: Mapping[int, int]) -> Iterator[Layer[Any]]:
    def button(source: tuple[int, int]) -> Part:
        level, count = source
        data = {"level": level, "name": level_name(level), "sign": level_sign(level), "count": count}
        return Part(f"level-{level}", "map/level.html", data)

    yield Layer("levels", [(level, units_seen[level]) for level in reversed(levels)], button, key=itemgetter(0))
