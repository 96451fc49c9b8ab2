"""The log's latest dice, laid out large for the TV."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice
from operator import attrgetter

from skirmish.battles.log_item import LogItem
from skirmish.rules.display import Measure
from skirmish.rules.records.events import Roll
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide
from skirmish.web.rendering.frames import Layer, Part, Section

# One command can settle several melees, which the TV shows one after another.
MOST_THROWS = 6


def throws_section(perspective: Perspective, log: Sequence[LogItem]) -> Section:
    thrown = (item for item in log if item.event.rolls and not item.is_undone)
    return Section(_throws, list(islice(thrown, MOST_THROWS)), perspective.sides, perspective.setting.measure)


def _throws(items: Sequence[LogItem], sides: Mapping[str, SeenSide], measure: Measure) -> Iterator[Layer[LogItem]]:
    yield Layer("throws", items, partial(_throw, sides, measure), (sides, measure))


def _throw(sides: Mapping[str, SeenSide], measure: Measure, item: LogItem) -> Part:
    """Each side has a row, in which a unit's rolls at the same odds go together."""
    rows: dict[SeenSide | None, list[list[Roll]]] = {}
    for (unit, _purpose, _target), rolls in groupby(item.event.rolls, attrgetter("unit", "purpose", "target")):
        rows.setdefault(sides.get(unit.side) if unit else None, []).append(list(rolls))
    data = {"event": item.event, "rows": list(rows.items()), "measure": measure}
    return Part(f"throw-{item.id}", "table/throw.html", data)
