"""The background pictures that records name: the map's, and each floor's."""

from collections.abc import Callable
from dataclasses import replace

from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle, Picture
from skirmish.rules.records.plan import Floor

PICTURED_KINDS = (Battle.record_kind, Floor.record_kind)


def picture_of(record: Record | None) -> Picture | None:
    return record.picture if isinstance(record, Battle | Floor) else None


def with_picture(record: Record, new_name: Callable[[str], str]) -> Record:
    """The record with its picture under another name."""
    if isinstance(record, Battle | Floor) and record.picture:
        return replace(record, picture=replace(record.picture, file=new_name(record.picture.file)))
    return record
