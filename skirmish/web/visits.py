"""The one call a view makes to fetch a battle and find out who is asking."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from skirmish.battles.loading import Current, load
from skirmish.battles.models import Battle
from skirmish.geometry.remembering import cached_property
from skirmish.rules.actor import Actor
from skirmish.rules.choices import Choices
from skirmish.rules.perspective import Perspective
from skirmish.rules.workbench import Workbench
from skirmish.web.grants import Doorkeeper, Grants, Viewer
from skirmish.web.live.gallery import gallery_of


@dataclass(frozen=True)
class Visit:
    battle: Battle
    current: Current
    viewer: Viewer
    doorkeeper: Doorkeeper

    @property
    def actor(self) -> Actor:
        return self.viewer.actor

    @cached_property
    def perspective(self) -> Perspective:
        return gallery_of(self.battle.uid).perspective(self.current.state, self.actor.viewpoint)

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.current.state, self.actor)

    @property
    def workbench(self) -> Workbench:
        self.require_gm()
        return Workbench(self.current.state, self.actor)

    @property
    def about(self) -> dict[str, object]:
        """What any page about the battle is told."""
        setting = self.perspective.setting
        return {"battle_id": self.battle.uid, "viewer": self.viewer, "setting": setting, "measure": setting.measure}

    def require_gm(self) -> None:
        if not self.actor.is_gm:
            raise PermissionDenied(_("Only the GM can do that."))


def find_battle(battle_id: str) -> Battle:
    return get_object_or_404(Battle, uid=battle_id, deleted_at=None)


def grants_of(request: HttpRequest) -> Grants:
    return Grants.read(request.COOKIES, request.user.pk)


def doorkeeper_of(battle: Battle, current: Current) -> Doorkeeper:
    return Doorkeeper(battle, [side.id for side in current.state.sides])


def visit_battle(request: HttpRequest, battle_id: str) -> Visit:
    return admit(find_battle(battle_id), grants_of(request), request.GET.get("as", ""))


def visit_as_gm(request: HttpRequest, battle_id: str) -> Visit:
    visit = visit_battle(request, battle_id)
    visit.require_gm()
    return visit


def admit(battle: Battle, grants: Grants, wanted: str) -> Visit:
    current = load(battle)
    doorkeeper = doorkeeper_of(battle, current)
    viewer = doorkeeper.admit(grants, wanted)
    if viewer is None:
        raise PermissionDenied(_("You have no place at this table. Ask the GM for a link, or sign in if it is yours."))
    return Visit(battle, current, viewer, doorkeeper)


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def own_battle(request: HttpRequest, battle_id: str) -> Battle:
    """One of the signed-in GM's battles, deleted or not."""
    return get_object_or_404(Battle, uid=battle_id, owner=signed_in(request))
