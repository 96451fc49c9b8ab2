"""Whether records that came from outside, and not from commands, are such as commands could have made."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.rules import limits
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.commands.plan_checks import segment_count
from skirmish.rules.emblems import EMBLEM_CHOICES
from skirmish.rules.engine.command import inputs_of
from skirmish.rules.engine.dice_notation import MAX_SIDES, DiceField
from skirmish.rules.engine.inputs import FURTHEST_M, Input, Number
from skirmish.rules.engine.pending_questions import waiting_procedure
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.limits import ID_LENGTH
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.base import Json, Record, from_json, out_of_range, to_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.events import Event
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.floor_index import towards_ground
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.noises import Heard
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Host,
    Label,
    Ladder,
    Light,
    Opening,
    Prop,
    Shape,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.portraits import portraits_in
from skirmish.rules.records.questions import Query, Question
from skirmish.rules.records.state import State
from skirmish.rules.records.turn import Turn, TurnOrder
from skirmish.rules.ruleset import ruleset_of
from skirmish.rules.words import Phrase, in_english

ID = re.compile(rf"[\w-]{{1,{ID_LENGTH}}}", re.ASCII)
PORTRAIT = re.compile(rf"({ID.pattern}\.webp)?", re.ASCII)
ROLL_LABEL = re.compile(r" \d+d\d+$")
FACES = re.compile(r"(\d{1,4}( |$))*", re.ASCII)
LARGEST_COUNT = 2**31 - 1
MIN_POINTS: dict[type[Shape], int] = {Building: 3, Floor: 3, Terrain: 3, Zone: 3, Wall: 2}


def is_valid(record: Record, state: State) -> bool:
    """Its numbers are in range, and what it names is in the state."""
    return bool(ID.fullmatch(record.id)) and all(_conditions(record, state))


def is_valid_event(event: Event) -> bool:
    """It can be put into words."""
    return (
        is_plain(to_json(event))
        and bool(in_english(event.phrase))
        and all(map(ID.fullmatch, event.audience or ()))
        and all(len(roll.marks) in (0, len(roll.throw.faces)) for roll in event.rolls)
    )


def is_plain(value: object) -> bool:
    """Whether JSON holds only text that can be stored, and numbers that can be reckoned with.

    A phrase in it that cannot be put into words raises an error.
    """
    match value:
        case dict():
            if value.get("type") == "phrase":
                in_english(from_json(value, Phrase))
            return all(map(is_plain, (*value, *value.values())))
        case list():
            return all(map(is_plain, value))
        case str():
            return "\0" not in value
        case int() | float():
            return abs(value) < LARGEST_COUNT
    return True


def is_within_limits(state: State) -> bool:
    return (
        len(state.units) <= limits.UNITS
        and len(state.all(Light)) <= limits.LIGHTS
        and len(state.all(Area)) <= limits.AREAS
        and len(state.all(BattleAim)) <= limits.AIMS
        and 0 < len(state.sides) <= limits.SIDES
        and segment_count(state) <= limits.WALL_SEGMENTS
    )


def are_floors_stacked(state: State) -> bool:
    """No building has two floors on a level, or a level missing between two."""
    places = {(floor.building, floor.level) for floor in state.all(Floor).values()}
    inner = ((building, towards_ground(level)) for building, level in places)
    return len(places) == len(state.all(Floor)) and all(each in places or each[1] == GROUND for each in inner)


def _conditions(record: Record, state: State) -> Iterator[bool]:
    yield is_plain(to_json(record)) and not out_of_range(record)
    yield all(map(PORTRAIT.fullmatch, portraits_in(record)))
    if isinstance(record, Battle | Side | Unit | Building | Prop | BattleAim):
        yield len(record.name) <= limits.NAME_LENGTH
    if isinstance(record, Battle | Floor):
        yield not record.picture or min(record.picture.width_m, record.picture.height_m) > 0
    if isinstance(record, Building | Ladder):
        yield record.level == GROUND
    if isinstance(record, Unit | Zone | BattleAim):
        yield record.side in state.all(Side)
    if isinstance(record, Shape):
        yield len(record.points) >= MIN_POINTS.get(type(record), 1)
        yield all(abs(x) <= 2 * FURTHEST_M and abs(y) <= 2 * FURTHEST_M for x, y in record.points)
    match record:
        case Battle():
            yield record.ruleset == state.ruleset.key and len(record.spectators_see) <= ID_LENGTH
            yield record.grid == state.ruleset.fit(record).grid
            yield _could_be_typed(record.house_rules, _house_rule_inputs(state))
        case Side():
            yield record.id not in (GM, SPECTATORS)
        case Unit():
            yield bool(record.name.strip())
            yield not record.carrier or record.carrier in state.units
            yield len(record.seat) <= ID_LENGTH
            yield record.emblem in EMBLEM_CHOICES
            yield _is_sheet(record.sheet, state)
        case Opening():
            host = state.thing(record.host)
            yield isinstance(host, Host) and 0 <= record.edge < len(host.points) - isinstance(host, Wall)
        case Ladder():
            yield record.building in state.all(Building)
        case Floor():
            yield record.building in state.all(Building) and record.level not in (GROUND, ROOF)
        case Stairs():
            yield record.level != record.to_level
        case Light():
            yield record.bright_m <= record.dim_m
        case Label():
            yield len(record.text) <= limits.NOTE_LENGTH
        case Turn():
            yield record.round >= 0 and record.number >= 0
            yield record.phase != "play" or all(each in state.units for each in record.acting)
            yield record.phase != "exploring" or bool(state.all(Exploration))
        case TurnOrder():
            yield all(is_plain(to_json(each)) for each in ruleset_of(state).queued_procedures(state))
        case Exploration():
            yield record.id == Exploration.id and record.first_round >= 0
        case Area(cells=cells):
            yield 0 < len(cells) <= limits.AREA_CELLS * (limits.LEVEL.high - limits.LEVEL.low + 1)
            yield all(_is_on_the_map(state, cell) for cell in cells)
            yield all(0 <= index < len(cells) for places in record.seen.values() for index in places)
        case Orders():
            yield record.id in state.units or record.id in state.all(Side)
            yield 0 <= record.stop < max(1, len(record.places)) <= limits.WAYPOINTS + 2
            yield all(_is_on_the_map(state, place) for place in record.places)
        case BattleAim(place=place):
            yield _is_on_the_map(state, place) if place else record.kind != "hold"
            yield 0 <= record.counted <= record.rounds
        case Heard():
            yield record.id in state.all(Side) and all(limits.LEVEL.admits(noise.level) for noise in record.noises)
        case Knowledge():
            yield all(each in state.units for each in record.in_sight)
            yield all(each in state.all(Opening) and each not in state.secret for each in record.doors)
            yield all(marker.side in state.all(Side) for marker in (*record.markers, *record.fallen))
        case Explored():
            yield record.is_well_formed and (record.viewpoint == SPECTATORS or record.viewpoint in state.all(Side))
        case LastMove():
            yield record.side in state.all(Side) and len(record.seat) <= ID_LENGTH
            yield bool(record.spoiled_by) or record.id in (unit.id for unit in record.before.units)
        case Question(query=query):
            yield record.told >= 0 and waiting_procedure(state, record).participants() == record.participants
            # A melee goes on, and still names a squad that was removed in the middle of it.
            yield not record.participants or any(each in state.units for each in record.participants)
            yield all(FACES.fullmatch(reply.value) for reply in record.replies if ROLL_LABEL.search(reply.label))
            yield 0 <= query.dice <= limits.UNITS * limits.DICE
            yield 0 < query.die_sides <= MAX_SIDES if query.dice else query.default in _choices(query)


def _is_on_the_map(state: State, cell: Position) -> bool:
    return state.battle.grid.holds(cell) and limits.LEVEL.admits(cell.level)


def _choices(query: Query) -> list[str]:
    return [option.value for option in query.options]


def _is_sheet(data: Json, state: State) -> bool:
    """Wounds are left aside, since they can mount up past anything that could be typed."""
    roster = state.ruleset.roster
    inputs = {column.key: column.input for column in roster.columns}
    try:
        sheet = roster.healed(roster.sheet(data))
    except Refusal:
        return False
    return all(_could_be_typed(cells, inputs) for cells in (roster.write(sheet), *roster.extensions(sheet)))


def _house_rule_inputs(state: State) -> dict[str, Input]:
    command = state.ruleset.verbs.get("house-rules")
    return inputs_of(command) if command else {}


def _could_be_typed(values: Mapping[str, Any], inputs: Mapping[str, Input]) -> bool:
    given = ((inputs.get(name), value) for name, value in values.items() if value is not None)
    return all(field.admits(value) for field, value in given if isinstance(field, Number | DiceField))
