"""The queue: who acts when, each with a face and health."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from skirmish.rules.display import Health, Measure, QueueEntry
from skirmish.rules.records.forces import FATES
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import Progress, SeenSide, SeenUnit
from skirmish.web.rendering.frames import Layer, Part, Section

# A unit's portrait, emblem and health. Not the whole unit, so that a move draws no row again.
Looks = tuple[str, str, Health]


class Row(NamedTuple):
    """One row. `is_marked` says that a place is next or, for the note, that others are acting."""

    id: str
    shows: QueueEntry | SeenUnit | None
    is_marked: bool = False
    looks: Looks | None = None


def queue_section(battle_id: str, perspective: Perspective) -> Section:
    looks = {unit.id: (unit.portrait, unit.emblem, unit.health) for unit in perspective.units.values()}
    return Section(
        _queue,
        battle_id,
        perspective.queue,
        looks,
        perspective.departed,
        perspective.progress,
        perspective.sides,
        perspective.setting.measure,
    )


def _queue(
    battle_id: str,
    places: Sequence[QueueEntry],
    looks: Mapping[str, Looks],
    departed: Mapping[str, SeenUnit],
    progress: Progress,
    sides: Mapping[str, SeenSide],
    measure: Measure,
) -> Iterator[Layer[Row]]:
    waiting = (place for place in places if place.status == "waiting" and (progress.acting or progress.others_acting))
    up_next = next(waiting, None)

    def part(row: Row) -> Part:
        data: dict[str, object] = {"battle_id": battle_id, "measure": measure}
        match row.shows:
            case QueueEntry() as place:
                data |= {"place": place, "side": sides.get(place.side), "is_next": row.is_marked}
                if row.looks:
                    portrait, emblem, data["health"] = row.looks
                    data["unit"] = {"id": place.unit, "side": data["side"], "portrait": portrait, "emblem": emblem}
                return Part(row.id, "table/panel/queue_row.html", data)
            case SeenUnit() as unit:
                return Part(row.id, "table/panel/queue_departed.html", data | {"unit": unit, "fate": FATES[unit.fate]})
        return Part(row.id, "table/panel/queue_note.html", {"others_acting": row.is_marked})

    rows = [
        *([Row("queue-note", None, progress.others_acting)] if progress.others_acting or not places else []),
        *[Row(f"place-{place.id}", place, place is up_next, looks.get(place.unit)) for place in places],
        *[Row(f"gone-{unit.id}", unit) for unit in departed.values()],
    ]
    yield Layer("queue", rows, part, (measure, sides))
