"""A unit's reach as data, from which static/js/table/ways.js draws any route and its cost without asking."""

import json
from collections.abc import Iterable

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Reach
from skirmish.rules.words import _
from skirmish.web.rendering.wording import as_text


def ways_json(reach: Reach, stops: Iterable[Position], left_m: float | None) -> str:
    """Each cell's cost, in millimetres, and the step that leads into it.

    `runs` are cells side by side in a row: the first one's column, row and level, and then each one's cost and step. A
    cell that can only be passed costs -1. A step is an index into `steps`, each of which has the columns and rows back
    to the cell before, that cell's level, and any point that the step bends through. The start's step is null.

    A unit that is exploring has no `left_m`.
    """
    if left_m is None:
        return _as_json(reach, frozenset(stops), 0, "{length}")
    words = as_text(_("%(length)s, leaving %(left)s", length="{length}", left="{left}"))
    return _as_json(reach, frozenset(stops), left_m, words)


@cached_method(1)  # Kept with the reach, which all who may move the unit share.
def _as_json(reach: Reach, stops: frozenset[Position], left_m: float, words: str) -> str:
    steps: dict[tuple[float, ...] | None, int] = {}
    runs: list[list[int]] = []
    following = None
    for cell in sorted(reach.costs, key=lambda each: (each.level, each.row, each.col)):
        col, row, level = cell
        if cell != following:
            runs.append([col, row, level])
        following = col + 1, row, level
        before = reach.before(cell)
        step = before and (before.col - col, before.row - row, before.level, *(reach.via(cell) or ()))
        runs[-1] += round(1000 * reach.costs[cell]) if cell in stops else -1, steps.setdefault(step, len(steps))
    ways = {"words": words, "left": round(1000 * left_m), "steps": list(steps), "runs": runs}
    return json.dumps(ways, separators=(",", ":"), ensure_ascii=False)
