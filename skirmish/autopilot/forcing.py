"""Getting through a locked or barred door, where there is no way round it."""

import math
from collections.abc import Iterator, Set
from dataclasses import replace

from skirmish.autopilot.movement import can_move, leads, move_along, way_to, way_to_anyone
from skirmish.autopilot.situation import Situation
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules.commands.doors import UseDoor
from skirmish.rules.engine.command import Command
from skirmish.rules.movement.planning import move_conditions, paths_of
from skirmish.rules.movement.room import places_in_contact


def break_through(situation: Situation) -> Iterator[Command]:
    """The commands to get at an enemy, or at where he was last seen or may be, when only a door keeps the unit out."""
    if not (can_move(situation) and _fastened(situation)):
        return
    if situation.foes:
        if not way_to_anyone(situation, situation.foes):
            yield from force_a_way(situation, places_in_contact(situation.known, situation.unit, situation.foes[0]))
    elif (places := leads(situation)) and not way_to(situation, places):
        yield from force_a_way(situation, places)
    elif not places and (shut_out := situation.search.shut_out - situation.search.seen):
        yield from force_a_way(situation, shut_out)


def force_a_way(situation: Situation, goals: Set[Position]) -> Iterator[Command]:
    """The move up to the first such door on the way to some places, and there one try at it a round."""
    state, unit, fastened = situation.state, situation.unit, _fastened(situation)
    if not fastened:
        return
    usual = move_conditions(state, unit)
    conditions = replace(usual, closed=usual.closed | fastened, sealed=usual.sealed - fastened)
    route = paths_of(state, unit).nearest(unit.position, frozenset(goals), conditions, math.inf, None)
    for taken, step in enumerate(route.steps if route else ()):
        if route and (doors := sorted(fastened.intersection(step.doors))):
            yield from move_along(situation, Route(route.start, route.steps[:taken]))
            yield UseDoor(unit=unit.id, door=doors[0], deed="unbar")
            force = UseDoor(unit=unit.id, door=doors[0], deed="force")
            if situation.search.forced.get(unit.id) != state.turn.round and situation.allows(force):
                situation.search.forced[unit.id] = state.turn.round
                yield force
            situation.stays = True
            return


def _fastened(situation: Situation) -> frozenset[str]:
    """The doors that its side knows to be locked or barred, if it has hands to force them with."""
    known = situation.known
    doors = (known.opening(each) for each in known.shut - known.closed)
    fastened = frozenset(each.id for each in doors if each and each.kind == "door")
    return fastened if fastened and known.state.ruleset.abilities(situation.unit).opens_doors else frozenset()
