"""What becomes of lasting effects after each command: they count down, end, and come into sight."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.rules.actor import GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.areas import SLOW_KINDS, Area, cells_of_kind
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.seen_areas import areas_as_now_seen
from skirmish.rules.words import _

SEEN = Wording("area-seen", _("Now in sight: %(area)s"))
ENDED = Wording("area-ended", _("No longer there: %(area)s"))
IN_THE_FIRE = Wording("area-burns", _("%(unit)s is in the fire"))


def end_area(context: CommandContext, area: Area) -> None:
    context.tell(ENDED, to=_aware_of(context.state, area), area=area.title)
    context.drop(area)


def count_down(before: State, context: CommandContext) -> None:
    """Each new round of a fight takes one off. Going back to exploring ends all that count rounds."""
    state = context.state
    was, now = before.turn, state.turn
    rounds_passed = now.round - was.round if was.phase == now.phase == "play" else 0
    is_fight_over = now.phase == "exploring" and was.phase in ("play", "over")
    for _id, area in sorted(state.all(Area).items()):
        if before.battle.grid != state.battle.grid:
            _fit_to_grid(before, context, area)
        elif before.geometry is not state.geometry and not all(map(state.field.obstacles.has_floor, area.cells)):
            _lay_on(context, area, filter(state.field.obstacles.has_floor, area.cells))
        elif area.rounds and (is_fight_over or area.rounds <= rounds_passed):
            end_area(context, area)
        elif area.rounds and rounds_passed:
            context.put(replace(area, rounds=area.rounds - rounds_passed))
    for unit in state.fielded if rounds_passed else ():
        tell_if_burnt(context, unit, state.cells_of(unit))


def tell_if_burnt(context: CommandContext, unit: Unit, cells: Collection[Position]) -> None:
    """What fire does to a unit is for the GM to rule."""
    if any(cell in cells for cell in cells_of_kind(context.state.all(Area).values(), "fire")):
        context.tell(IN_THE_FIRE, to=(GM, unit.side), unit=unit)


def stumble_on(context: CommandContext, side: str, cells: Collection[Position]) -> Area | None:
    """Fire or rough ground on some cells, of which a side did not know. Now it does."""
    for _id, area in sorted(context.state.all(Area).items()):
        if area.kind in SLOW_KINDS and (met := set(cells).intersection(area.cells) - set(area.cells_seen(side))):
            context.put(area.seen_by(side, met))
            return area
    return None


def learn_of_areas(context: CommandContext) -> None:
    state = context.state
    for area in sorted(areas_as_now_seen(state, context.glimpses), key=lambda each: each.id):
        if first_sight := area.seen.keys() - state.all(Area)[area.id].seen.keys():
            context.tell(SEEN, to=sorted(first_sight), area=area.title)
        context.put(area)


def has_seen_more(before: State, state: State, side: str) -> bool:
    earlier = before.all(Area)
    return any(
        area.seen.get(side) != earlier[area.id].seen.get(side)
        for area in state.all(Area).values()
        if area.id in earlier
    )


def _aware_of(state: State, area: Area) -> list[str]:
    return [each for each in viewpoints(state) if KnownState(state, each).area(area)]


def _fit_to_grid(before: State, context: CommandContext, area: Area) -> None:
    """It takes the cells whose centres lie in it, and those under its own cells' centres."""
    old, new, were = before.battle.grid, context.state.battle.grid, set(area.cells)
    under = {new.cell_at(old.centre(cell)).on(cell.level) for cell in were}
    spread = math.ceil(old.cell_m / new.cell_m)
    near = {each.on(cell.level) for cell in under for each in new.around(new.centre(cell), spread)}
    inside = (cell for cell in near if old.cell_at(new.centre(cell)).on(cell.level) in were)
    _lay_on(context, area, filter(new.holds, under.union(inside)))


def _lay_on(context: CommandContext, area: Area, cells: Iterable[Position]) -> None:
    """It must be seen afresh."""
    if kept := tuple(sorted(cells)):
        context.put(replace(area, cells=kept, seen={}))
    else:
        end_area(context, area)
