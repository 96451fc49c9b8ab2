"""Giving a wall, a building or a floor a new outline, which its doors, windows and ladders follow."""

import math
from collections.abc import Sequence
from dataclasses import replace

from skirmish.geometry.shapes import Point, Segment, between, fraction_along
from skirmish.rules.commands.plan_checks import ALTERED, attached_to, commit, nearest_edge, overlaps_another
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.floor_index import FloorIndex
from skirmish.rules.records.plan import Host, Ladder, Opening, Thing
from skirmish.rules.records.state import State
from skirmish.rules.words import _


def redraw(context: CommandContext, before: Host, after: Host) -> None:
    """Those of a building's floors that had its outline get the new one too."""
    state = context.state
    alike = (each for each in FloorIndex(state).floors_of(before.id) if each.points == before.points)
    pairs: list[tuple[Host, Host]] = [(before, after), *((each, replace(each, points=after.points)) for each in alike)]
    followers = [_following(state, each, old, new) for old, new in pairs for each in attached_to(state, [old])]
    commit(context, ALTERED, [*(new for _old, new in pairs), *followers])
    if _overlapping(context.state, followers) - _overlapping(state, attached_to(state, (old for old, _new in pairs))):
        raise Refusal("overlap", _("That would push one door or window onto another. Move one of them first."))


def rounded(point: Point) -> Point:
    """A point rounded finely enough that a hundred steps of a yard end on the grid."""
    return round(point[0], 6), round(point[1], 6)


def refitted(opening: Opening, hosts: Sequence[Host], middle: Point) -> Opening:
    nearest = nearest_edge(hosts, middle)
    if nearest is None:
        raise Refusal("bad-outline", _("A wall needs two different ends."))
    _distance, host, edge, along = nearest
    return replace(opening, host=host, edge=edge, along=along)


def _overlapping(state: State, things: Sequence[Thing]) -> set[str]:
    return {each.id for each in things if isinstance(each, Opening) and overlaps_another(state, each)}


def _following(state: State, thing: Opening | Ladder, old: Host, new: Host) -> Opening | Ladder:
    """An opening or ladder on its reshaped host.

    With the same corners it stays on its edge; otherwise an opening finds the nearest.
    """
    same_corners = len(old.points) == len(new.points)
    if isinstance(thing, Opening):
        middle = between(*(span := state.span_of(thing)), 0.5)
        if not same_corners:
            return refitted(thing, [new], middle)
        was, now = old.edges[thing.edge], new.edges[thing.edge]
        return replace(thing, along=_kept_along(was, now, fraction_along(middle, *was), math.dist(*span)))
    nearest = nearest_edge([old], foot := thing.points[0])
    if not same_corners or nearest is None:
        return thing
    _distance, _host, edge, along = nearest
    was, now = old.edges[edge], new.edges[edge]
    (x0, y0), (x1, y1) = between(*was, along), between(*now, _kept_along(was, now, along, state.battle.cell_m))
    return replace(thing, points=(rounded((foot[0] + x1 - x0, foot[1] + y1 - y0)),))


def _kept_along(old: Segment, new: Segment, along: float, width_m: float) -> float:
    """The place on a changed edge that is as far as before from the end that moved less, unless it has been cut off."""
    if math.dist(old[0], new[0]) > math.dist(old[1], new[1]):
        return 1 - _kept_along((old[1], old[0]), (new[1], new[0]), 1 - along, width_m)
    old_m, new_m = math.dist(*old), math.dist(*new)
    spare_m = min(width_m / 2, (1 - along) * old_m)
    return min(along * old_m, max(new_m - spare_m, new_m / 2)) / (new_m or 1)
