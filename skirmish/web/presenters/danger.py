"""The danger overlay: a unit's reach, shaded by what the enemies that its side knows of could do there."""

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import pgettext
from skirmish.web.presenters.overlays import reach_outlines

KEY = {
    "could-see": pgettext("danger", "Seen"),
    "could-shoot": pgettext("danger", "Shot at"),
    "could-charge": pgettext("danger", "Charged"),
}


def danger_overlay(perspective: Perspective, seat_actions: SeatActions, unit_id: str) -> dict[str, object]:
    """The context of `map/danger.html`. A large unit's is shaded where its anchor would be."""
    danger = seat_actions.danger(unit_id) if unit_id in perspective.units else None
    if danger is None:
        return {}
    grid = perspective.setting.grid
    stops = dict(zip(KEY, (danger.seen - danger.shot_at, danger.shot_at, danger.charged), strict=True))
    return {
        "can_move": True,
        "cell_m": grid.cell_m,
        "key": [(kind, words) for kind, words in KEY.items() if stops[kind]],
        "shades": [
            (kind, level, rings)
            for kind, cells in stops.items()
            for level, rings in reach_outlines(grid, cells, ()).items()
        ],
    }
