"""Who sees whom during a walk by night, when sight is not mutual and the light may be walking too."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from skirmish.geometry.grid import Position
from skirmish.geometry.lighting import Lighting
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.sight.lines import Line, Mark
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import carried_source
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import eyes_of, made_out, watchers
from skirmish.rules.visibility.known_state import Glimpses, KnownState


@dataclass(frozen=True)
class Stride:
    """One position of a walk: the walker's cells, and the light and the doors while it is there."""

    cells: Sequence[Position]
    lighting: Lighting


def strides(state: State, unit: Unit, route: Route) -> Iterator[Stride]:
    """Whoever travels with the unit brings his light along, and the doors passed so far stand open."""
    party, shut, grid = _party(state, unit), state.shut, state.field.grid
    ids = {each.id for each in party}
    staying = [each for each in state.lighting.sources if each.id not in ids]
    lighting = state.lighting
    for position, doors in zip(route.positions, [(), *(step.doors for step in route.steps)], strict=True):
        cells, shut = state.bodies(unit).cells(position), shut.difference(doors) if doors else shut
        carried = [source for each in party if (source := carried_source(grid, each, cells))]
        if carried or shut is not lighting.shut:
            lighting = replace(lighting, sources=[*staying, *carried], shut=shut)
        yield Stride(cells, lighting)


def sightings_by_night(state: State, unit: Unit, route: Route, glimpses: Glimpses) -> list[set[str]]:
    """For each position of a route, the sides that see the walker there. Notes what everyone glimpses meanwhile."""
    others: dict[Position, list[Unit]] = defaultdict(list)
    for other in state.fielded:
        if other.side != unit.side:
            for cell in state.cells_of(other):
                others[cell].append(other)
    walk, range_m, glimpse = list(strides(state, unit, route)), state.battle.sight_range_m, glimpses[unit.side]
    marks: list[Mark] = [*others, *KnownState(state, unit.side).knowledge.doors]
    lines = state.unobscured(state.field.sight.lines({cell for stride in walk for cell in stride.cells}, marks))
    dark_sight_m = max(
        (each.dark_sight_m for each in _party(state, unit) if not state.ruleset.is_down(each)), default=0
    )
    # The lines of light that the walk will ask about are traced far more cheaply at once.
    brightest = _at_its_brightest(state, walk)
    brightest.of({*_cells_at_the_ends(lines), *(() if brightest is state.lighting else state.occupants)})
    sightings = []
    for stride in walk:
        clear = [each for each in lines if each.origin in stride.cells and each.is_clear(stride.lighting.shut, range_m)]
        stride.lighting.of(_cells_at_the_ends(clear))
        for mark in made_out(stride.lighting, dict.fromkeys(stride.cells, dark_sight_m), clear, range_m):
            if isinstance(mark, str):
                glimpse.doors.add(mark)
            else:
                glimpse.units.update((other.id, other.position) for other in others[mark] if not other.hidden)
        sightings.append({unit.side, *(() if unit.hidden else _sides_watching(state, stride, clear, others))})
    _note_those_lit_in_passing(state, unit, walk, brightest, glimpses)
    return sightings


def _at_its_brightest(state: State, walk: Sequence[Stride]) -> Lighting:
    """With the walker's light at every step at once, and all the doors that he opens."""
    if all(stride.lighting is state.lighting for stride in walk):
        return state.lighting
    sources = {source for stride in walk for source in stride.lighting.sources}
    return replace(walk[-1].lighting, sources=list(sources))


def _cells_at_the_ends(lines: Collection[Line]) -> set[Position]:
    return {end for line in lines for end in (line.origin, line.mark) if isinstance(end, Position)}


def _party(state: State, unit: Unit) -> list[Unit]:
    return [unit, *(each for each in state.fielded if each.carrier == unit.id)]


def _sides_watching(
    state: State, stride: Stride, lines: Collection[Line], others: dict[Position, list[Unit]]
) -> Iterator[str]:
    for origin, mark, _doors, _length_m in lines:
        if isinstance(mark, Position):
            for other in others[mark]:
                if not state.ruleset.is_down(other) and stride.lighting.made_out(mark, [origin], other.dark_sight_m):
                    yield other.side


def _note_those_lit_in_passing(
    state: State, unit: Unit, walk: Sequence[Stride], brightest: Lighting, glimpses: Glimpses
) -> None:
    """The walker's light, or a door that he opens, shows bystanders to anyone who has a line to them."""
    changed = dict.fromkeys(stride.lighting for stride in walk if stride.lighting is not state.lighting)
    if not changed:
        return
    party = {each.id for each in _party(state, unit)}
    bystanders = [each for each in state.fielded if each.id not in party and not each.hidden]
    at_most = brightest.of({cell for each in bystanders for cell in state.cells_of(each)})
    before = state.lighting.of([cell for cell, brightness in at_most.items() if brightness != "dark"])
    in_the_dark = [cell for cell, brightness in before.items() if brightness == "dark"]
    for lighting in changed:
        lit = {cell for cell, brightness in lighting.of(in_the_dark).items() if brightness != "dark"}
        shown = [each for each in bystanders if not lit.isdisjoint(state.cells_of(each))] if lit else []
        for side in state.sides:
            if strangers := [each for each in shown if each.side != side.id]:
                posts = eyes_of(state, (each for each in watchers(state, side.id) if each.id not in party))
                lines = state.unobscured(state.field.sight.lines(posts, lit))
                seen = {line.mark for line in lines if line.is_clear(lighting.shut, state.battle.sight_range_m)}
                met = (each for each in strangers if not seen.isdisjoint(state.cells_of(each)))
                glimpses[side.id].units.update((each.id, each.position) for each in met)
