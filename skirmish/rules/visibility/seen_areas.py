"""How a viewpoint learns of lasting effects: cell by cell, as it sees them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Position
from skirmish.geometry.lighting import light_lines
from skirmish.geometry.sight.haze import Haze
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.areas import Area, haze_of
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import Eyes, eyes_of, watchers
from skirmish.rules.visibility.known_state import Glimpse, KnownState, sides_behind, viewpoints
from skirmish.rules.visibility.shared_view import as_spectators_look


def areas_as_now_seen(state: State, glimpses: Mapping[str, Glimpse]) -> Iterator[Area]:
    """Every lasting effect, with what each viewpoint sees of it now, or saw on the way here."""
    in_the_open = as_spectators_look(state)
    for area in state.all(Area).values():
        for viewpoint in viewpoints(state):
            if sides := sides_behind(state, viewpoint):
                looking = in_the_open if viewpoint == SPECTATORS else state
                cells = set(area.cells).difference(area.cells_seen(viewpoint))
                cells = set(filter(KnownState(state, viewpoint).has_explored, cells))
                for side in sides if state.battle.fog else ():
                    cells = _in_sight(state, area, _eyes(looking, side, glimpses), cells) if cells else cells
                area = area.seen_by(viewpoint, cells) if cells else area
        yield area


def _eyes(state: State, side: str, glimpses: Mapping[str, Glimpse]) -> Eyes:
    walks = [each for each in glimpses[side].walks if each.unit.id in state.units] if side in glimpses else []
    passing = (walk.unit.at(position) for walk in walks for position in walk.route.positions)
    return eyes_of(state, [*watchers(state, side), *passing])


def _in_sight(state: State, area: Area, eyes: Eyes, cells: Iterable[Position]) -> set[Position]:
    """Nearest eyes first, since they leave the others least to look for. Only an effect of another kind hides one."""
    field, seen = state.field, set[Position]()
    left = set(filter(field.obstacles.has_floor, cells))
    for post in sorted(eyes, key=field.grid.distance_from(area.cells[0])):
        in_line = _in_line(state, post, sorted(left - seen))
        in_line = [cell for cell in in_line if not _haze_without(state, area.kind).blocks(post, cell)]
        seen |= set(in_line) if area.kind == "fire" else state.lighting.made_out(post, in_line, eyes[post])
    return seen


def _in_line(state: State, post: Position, cells: Sequence[Position]) -> list[Position]:
    field, range_m = state.field, state.battle.sight_range_m
    near = [cell for cell in cells if range_m is None or field.sight.distance_m(post, cell) <= range_m]
    lines = light_lines(field).between([(post, cell) for cell in near])
    return [cell for cell, line in zip(near, lines, strict=True) if line and state.shut.isdisjoint(line.doors)]


@cached_method(2)
def _haze_without(state: State, kind: str) -> Haze:
    others = [each for each in state.all(Area).values() if each.kind != kind]
    return haze_of(state.battle.grid, others) if kind in ("smoke", "darkness") else state.haze
