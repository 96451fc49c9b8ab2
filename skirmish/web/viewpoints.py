"""Whose eyes a viewer may borrow, for a replay, a report or a printout."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from skirmish.rules.actor import GM, SPECTATORS
from skirmish.web.visits import Visit


def open_viewpoints(visit: Visit) -> dict[str, str]:
    """Those the viewer may choose, with their names."""
    sides = {side.id: side.name for side in visit.perspective.sides.values()}
    names = {GM: _("Everything"), **sides, SPECTATORS: _("Spectators")}
    if visit.actor.is_gm or (visit.perspective.progress.phase == "over" and visit.battle.replay_open):
        return names
    return {visit.actor.viewpoint: names[visit.actor.viewpoint]}


def chosen_viewpoint(visit: Visit, wanted: str) -> str:
    """A blank is the viewer's own."""
    if wanted and wanted not in open_viewpoints(visit):
        raise PermissionDenied(_("That view of the battle is not open to you."))
    return wanted or visit.actor.viewpoint
