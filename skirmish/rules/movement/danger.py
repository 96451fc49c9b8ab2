"""What the enemies that a side knows of could do to one of its units, wherever it might stop."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from heapq import nsmallest
from typing import NamedTuple

from skirmish.geometry.bodies import bodies
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions
from skirmish.rules.movement.room import places_taken
from skirmish.rules.records.areas import Area
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import shines
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.records.threats import Threat
from skirmish.rules.visibility.darkness import in_line
from skirmish.rules.visibility.foresight import in_line_of, is_known_line, surely_dark
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Listing, Phrase, Value, _

# Only the nearest enemies count, so that a mass battle takes no longer.
MAX_ENEMIES = 12


class Reaches(NamedTuple):
    """Of some stops, those that one enemy could see and shoot at, and where he would stand to charge each."""

    enemy: Unit
    sees: set[Position]
    shoots: set[Position]
    charges: dict[Position, Unit]


class Danger:
    """The danger to a unit at some stops. An enemy that is only a marker counts for what he could see from there."""

    def __init__(self, state: State, unit: Unit, stops: Collection[Position]) -> None:
        self._state, self._unit, self._known = state, unit, KnownState(state, unit.side)
        self._bodies = {stop: bodies(self._known.walkable, unit.size).cells(stop) for stop in stops}
        self._cells = {cell for body in self._bodies.values() for cell in body}
        self._dark = set() if shines(unit) else surely_dark(self._known, self._cells, unit.id)
        in_sight = (each for each in self._known.units if each.side != unit.side and each.id in state.standing)
        nearest = nsmallest(MAX_ENEMIES, in_sight, key=lambda each: state.flat_distance(unit, each))
        self.reaches = [self._reaches(each) for each in nearest]
        self.markers = [(name, self._seen_from(eyes, 0.0)) for name, eyes in self._last_seen()]

    @property
    def seen(self) -> set[Position]:
        return set().union(*(each.sees for each in self.reaches), *(stops for _name, stops in self.markers))

    @property
    def shot_at(self) -> set[Position]:
        return set().union(*(each.shoots for each in self.reaches))

    @property
    def charged(self) -> set[Position]:
        return set().union(*(each.charges for each in self.reaches))

    def lines(self, stop: Position) -> Iterator[Phrase]:
        """Who could do what there, with the odds where the sheets are open."""
        state, moved = self._state, self._unit.at(stop)
        dropped = state.changed(Change(area, None) for area in state.all(Area).values())
        foreseen = KnownState(dropped.having(*self._known.areas, moved), moved.side)
        ruleset, is_open = state.ruleset, self._known.reads_sheets_of
        charges, shots, seeing = list[Value](), list[Value](), list[Value]()
        for enemy, sees, shoots, charge in self.reaches:
            if stop in charge:
                is_known = is_open(enemy.side)
                charges.append(
                    _with(enemy, ruleset.chance_of_charge(foreseen, charge[stop], moved) if is_known else None)
                )
            if stop in shoots:
                is_known = is_open(enemy.side) and self._knows_the_shot(enemy, stop)
                shots.append(_with(enemy, ruleset.chance_of_shot(foreseen, enemy, moved) if is_known else None))
            elif stop in sees:
                seeing.append(enemy.mention)
        seeing += (_("%(unit)s (as last seen)", unit=name) for name, stops in self.markers if stop in stops)
        if charges:
            yield _("could be charged by %(units)s", units=Listing(tuple(charges)))
        if shots:
            yield _("could be shot by %(units)s", units=Listing(tuple(shots)))
        if seeing:
            yield _("could be seen by %(units)s", units=Listing(tuple(seeing)))
        if not (charges or shots or seeing):
            yield _("no known danger")

    def _knows_the_shot(self, enemy: Unit, stop: Position) -> bool:
        """Its odds would tell of any cover on unexplored ground, and of the light on a cell that is out of sight."""
        is_light_known = self._state.battle.light == "day" or bool(in_line(self._known, [stop]))
        return is_light_known and is_known_line(self._known, enemy.position, stop)

    def _last_seen(self) -> Iterator[tuple[str, tuple[Position, ...]]]:
        grid, knowledge = self._state.battle.grid, self._known.knowledge
        up = (
            each
            for each in knowledge.markers
            if (count := knowledge.last_seen.get(each.unit)) is None or count.standing
        )
        for marker in nsmallest(MAX_ENEMIES, up, key=lambda each: grid.distance_m(each.position, self._unit.position)):
            yield marker.name, (marker.position,)

    def _reaches(self, enemy: Unit) -> Reaches:
        state, is_open = self._state, self._known.reads_sheets_of(enemy.side)
        threat = state.ruleset.threat(state, enemy, is_open=is_open)
        sees = self._seen_from(state.cells_of(enemy), enemy.dark_sight_m if is_open else 0.0)
        in_range = (stop for stop in sees if state.distance(enemy, self._unit.at(stop)) <= threat.range_m + TOLERANCE_M)
        return Reaches(enemy, sees, set(in_range) if threat.range_m else set(), self._charges(enemy, threat))

    def _seen_from(self, eyes: tuple[Position, ...], dark_sight_m: float) -> set[Position]:
        field = self._known.field
        near_m = max(dark_sight_m, 1.5 * field.grid.cell_m)
        made_out = {
            cell
            for cell in self._cells
            if cell not in self._dark or any(field.grid.distance_m(eye, cell) <= near_m + TOLERANCE_M for eye in eyes)
        }
        seen = in_line_of(self._known, eyes, made_out)
        return {stop for stop, body in self._bodies.items() if not seen.isdisjoint(body)}

    def _charges(self, enemy: Unit, threat: Threat) -> dict[Position, Unit]:
        """The side's other units bar his way, but the one that is moving does not."""
        state, known = self._state, self._known
        others = (
            each for each in known.units if each.side != enemy.side and self._unit.id not in (each.id, each.carrier)
        )
        blocked = places_taken(state, enemy, filter(state.bars_the_way, others))
        conditions = MoveConditions(
            known.closed, known.shut - known.closed, blocked, threat.abilities, diagonals=state.battle.diagonal_rule
        )
        body = bodies(known.walkable, enemy.size)
        costs = body.paths.reach(enemy.position, conditions, threat.charge_m)
        charges = {}
        for stop, cells in self._bodies.items():
            beside = {each for cell in cells for each in known.walkable.touching(cell, known.shut - known.closed)}
            if places := (body.over(beside) - body.over(cells)) & costs.keys():
                cost_m, place = min((costs[each], each) for each in places)
                charges[stop] = replace(enemy.at(place), spent_m=cost_m)
        return charges


def _with(enemy: Unit, chance: float | None) -> Value:
    if chance is None:
        return enemy.mention
    percent = min(99, max(1, round(100 * chance))) if 0 < chance < 1 else round(100 * chance)
    return Phrase("%(unit)s (%(odds)s)", {"unit": enemy.mention, "odds": _("%(number)s%%", number=percent)})
