"""The background pictures that records name: the map's, and each floor's."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Points
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle, Picture
from skirmish.rules.records.plan import Floor
from skirmish.rules.records.state import State

PICTURED_KINDS = (Battle.record_kind, Floor.record_kind)


class LaidPicture(NamedTuple):
    """A picture on its level. `holder` is the id of the battle or of a floor, which shows it within its `outline`."""

    holder: str
    picture: Picture
    level: int = GROUND
    outline: Points | None = None


def laid_pictures(state: State) -> tuple[LaidPicture, ...]:
    battle, floors = state.battle, state.all(Floor).values()
    ground = [LaidPicture(battle.id, battle.picture)] if battle.picture else []
    others = [LaidPicture(each.id, each.picture, each.level, each.points) for each in floors if each.picture]
    return *ground, *sorted(others, key=attrgetter("holder"))


def without_pictures(state: State) -> State:
    holders: list[Battle | Floor] = [state.battle, *state.all(Floor).values()]
    return state.having(*(replace(each, picture=None) for each in holders if each.picture))


def picture_of(record: Record | None) -> Picture | None:
    return record.picture if isinstance(record, Battle | Floor) else None


def with_picture(record: Record, new_name: Callable[[str], str]) -> Record:
    """The record with its picture under another name."""
    if isinstance(record, Battle | Floor) and record.picture:
        return replace(record, picture=replace(record.picture, file=new_name(record.picture.file)))
    return record
