"""The one call a view makes to fetch a battle and find out who is asking."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models.query import RawQuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skirmish.battles.cache import LoadedBattle, load
from skirmish.battles.models import Battle
from skirmish.geometry.caching import cached_property
from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import Actor
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.grants import AccessChecker, Grants, Viewer
from skirmish.web.render_cache import render_cache_of

NO_PLACE = gettext_lazy("You have no place at this table. Ask the GM for a link, or sign in if it is yours.")
# Every request about a battle starts with this, and the ORM would take longer to write it than the database to answer.
FIND_BATTLE = f"SELECT * FROM {Battle._meta.db_table} WHERE uid = %s AND deleted_at IS NULL AND NOT is_draft"


@dataclass(frozen=True)
class BattleAccess:
    """A battle, its current state, and the viewer whom a request has been admitted as."""

    battle: Battle
    loaded: LoadedBattle
    viewer: Viewer
    checker: AccessChecker

    @property
    def actor(self) -> Actor:
        return self.viewer.actor

    @cached_property
    def perspective(self) -> Perspective:
        return render_cache_of(self.battle.uid).perspective(self.loaded.state, self.actor.viewpoint)

    @cached_property
    def seat_actions(self) -> SeatActions:
        return SeatActions(self.loaded.state, self.actor)

    @property
    def editor_forms(self) -> EditorForms:
        self.require_gm()
        return EditorForms(self.loaded.state, self.actor)

    @property
    def about(self) -> dict[str, object]:
        """The template context that every page about the battle gets."""
        setting = self.perspective.setting
        return {"battle_id": self.battle.uid, "viewer": self.viewer, "setting": setting, "measure": setting.measure}

    def require_gm(self) -> None:
        if not self.actor.is_gm:
            raise PermissionDenied(_("Only the GM can do that."))


def find_battle(battle_id: str) -> Battle:
    for battle in RawQuerySet(FIND_BATTLE, Battle, params=(battle_id,)):
        return battle
    raise Http404


def grants_of(request: HttpRequest) -> Grants:
    return Grants.read(request.COOKIES, request.user.pk)


def access_checker_of(battle: Battle, loaded: LoadedBattle) -> AccessChecker:
    return AccessChecker(battle, [side.id for side in loaded.state.sides])


def open_battle(request: HttpRequest, battle_id: str) -> BattleAccess:
    return admit(find_battle(battle_id), grants_of(request), request.GET.get("as", ""))


def open_as_gm(request: HttpRequest, battle_id: str) -> BattleAccess:
    access = open_battle(request, battle_id)
    access.require_gm()
    return access


def admit(battle: Battle, grants: Grants, wanted: str) -> BattleAccess:
    loaded = load(battle)
    checker = access_checker_of(battle, loaded)
    viewer = checker.admit(grants, wanted)
    if viewer is None:
        raise PermissionDenied(NO_PLACE)
    return BattleAccess(battle, loaded, viewer, checker)


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def own_battle(request: HttpRequest, battle_id: str) -> Battle:
    """One of the signed-in GM's battles, deleted or not."""
    return get_object_or_404(Battle, uid=battle_id, owner=signed_in(request))
