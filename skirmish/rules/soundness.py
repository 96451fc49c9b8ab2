"""Whether records that came from outside, and not from commands, are such as commands could have made."""

import re
from collections.abc import Iterator

from skirmish.rules import limits
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.battle import Battle, Turn
from skirmish.rules.drafting import segment_count
from skirmish.rules.forces import Side, Unit
from skirmish.rules.inputs import FURTHEST_M
from skirmish.rules.memory import Knowledge, LastMove, Question
from skirmish.rules.plan import Building, Label, Ladder, Opening, Prop, Shape, Terrain, Wall, Zone
from skirmish.rules.record import Record
from skirmish.rules.state import State

ID = re.compile(r"[\w-]{1,32}", re.ASCII)
LARGEST_COUNT = 2**31 - 1
FEWEST_POINTS: dict[type[Shape], int] = {Building: 3, Terrain: 3, Zone: 3, Wall: 2}


def is_sound(record: Record, state: State) -> bool:
    """Its numbers are in range, and what it names is in the state."""
    return bool(ID.fullmatch(record.id)) and all(_conditions(record, state))


def is_within_limits(state: State) -> bool:
    return (
        len(state.units) <= limits.UNITS
        and 0 < len(state.sides) <= limits.SIDES
        and segment_count(state) <= limits.WALL_SEGMENTS
    )


def _conditions(record: Record, state: State) -> Iterator[bool]:
    if isinstance(record, Battle | Side | Unit | Building | Prop):
        yield _is_text(record.name, limits.NAME_LENGTH)
    if isinstance(record, Unit | Zone):
        yield record.side in state.all(Side)
    if isinstance(record, Shape):
        yield len(record.points) >= FEWEST_POINTS.get(type(record), 1)
        yield all(abs(x) <= 2 * FURTHEST_M and abs(y) <= 2 * FURTHEST_M for x, y in record.points)
    match record:
        case Battle():
            yield record.ruleset == state.ruleset.key and len(record.spectators_see) <= 32
            yield 0 < record.cols <= limits.MAP_CELLS and 0 < record.rows <= limits.MAP_CELLS
            yield limits.MIN_CELL_M <= record.cell_m <= limits.MAX_CELL_M
            yield _is_limit(record.move_limit_m) and _is_limit(record.round_limit_m)
        case Side():
            yield record.id not in (GM, SPECTATORS) and 0 <= record.rank < limits.SIDES
        case Unit():
            yield bool(record.name.strip()) and record.level in (0, 1) and _is_limit(record.move_limit_m)
            yield 0 <= record.col < limits.MAP_CELLS and 0 <= record.row < limits.MAP_CELLS
            yield not record.carrier or record.carrier in state.units
        case Building() | Wall():
            yield 0 < record.height_m <= limits.MAX_HEIGHT_M
        case Opening():
            host = state.thing(record.host)
            yield isinstance(host, Building | Wall) and 0 <= record.edge < len(host.points) - isinstance(host, Wall)
            yield record.width_m > 0 and record.bar_side in (-1, 0, 1)
        case Ladder():
            yield record.building in state.all(Building)
        case Label():
            yield _is_text(record.text, limits.NOTE_LENGTH)
        case Turn():
            yield 0 <= record.round < LARGEST_COUNT and 0 <= record.number < LARGEST_COUNT
            yield record.phase != "play" or all(each in state.units for each in record.acting)
        case Knowledge():
            yield all(each in state.units for each in record.in_sight)
        case LastMove():
            yield record.side in state.all(Side)
        case Question():
            yield 0 <= record.query.dice <= limits.UNITS * limits.DICE and 0 <= record.told < LARGEST_COUNT


def _is_text(text: str, length: int) -> bool:
    return len(text) <= length and "\0" not in text


def _is_limit(metres: float | None) -> bool:
    return metres is None or limits.MIN_MOVE_M <= metres <= limits.MAX_MOVE_M
