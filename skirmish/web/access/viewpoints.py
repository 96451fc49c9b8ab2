"""The viewpoints that a viewer may choose for a replay, a report or a printout."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from skirmish.rules.actor import GM, SPECTATORS
from skirmish.web.access.requests import BattleAccess


def open_viewpoints(access: BattleAccess) -> dict[str, str]:
    """The viewpoints that the viewer may choose, with their names."""
    sides = {side.id: side.name for side in access.perspective.sides.values()}
    names = {GM: _("Everything"), **sides, SPECTATORS: _("Spectators")}
    if access.actor.is_gm or (access.perspective.progress.phase == "over" and access.battle.replay_open):
        return names
    return {access.actor.viewpoint: names[access.actor.viewpoint]}


def chosen_viewpoint(access: BattleAccess, wanted: str) -> str:
    """The viewpoint wanted, if the viewer may have it. A blank is the viewer's own."""
    if wanted and wanted not in open_viewpoints(access):
        raise PermissionDenied(_("That view of the battle is not open to you."))
    return wanted or access.actor.viewpoint
