"""The portraits that records name: a unit's, a marker's, and those of the units in a last move."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from skirmish.rules.records.base import Record
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.knowledge import Knowledge, Marker
from skirmish.rules.records.last_move import LastMove

Portrayed = TypeVar("Portrayed", Unit, Marker)


def portraits_in(record: Record | None) -> set[str]:
    match record:
        case Unit():
            return {record.portrait} - {""}
        case Knowledge():
            return {marker.portrait for marker in record.markers} - {""}
        case LastMove():
            return {unit.portrait for unit in (*record.before.units, *record.after.units)} - {""}
    return set()


def with_portraits(record: Record, new_name: Callable[[str], str]) -> Record:
    """The record with its portraits under other names."""

    def refiled(*faces: Portrayed) -> tuple[Portrayed, ...]:
        return tuple(replace(each, portrait=new_name(each.portrait)) if each.portrait else each for each in faces)

    match record:
        case Unit():
            return refiled(record)[0]
        case Knowledge():
            return replace(record, markers=refiled(*record.markers))
        case LastMove():
            before, after = (replace(each, units=refiled(*each.units)) for each in (record.before, record.after))
            return replace(record, before=before, after=after)
    return record
