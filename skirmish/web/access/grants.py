"""What a browser holds that lets it into a battle, and which viewer that makes it.

One browser may hold several grants. Each request names the viewer it wants with `?as=`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from django.core import signing
from django.http import HttpResponse
from django.urls import reverse

from skirmish.accounts.sign_in import digest
from skirmish.battles.cache import seats_of
from skirmish.battles.models import Battle, Seat
from skirmish.geometry.caching import cached_property
from skirmish.rules.actor import A_SPECTATOR, SPECTATORS, THE_GM, Actor

SEATS_COOKIE = "seats"
WATCH_COOKIE = "watch"
# It grants nothing. The other two are not sent for static files, which players must get before a crowd does.
PLAYER_COOKIE = "player"
MAX_SEATS_PER_BROWSER = 12

AS_GM = "gm"
AS_SPECTATOR = "spectator"


@dataclass(frozen=True)
class Grants:
    """A browser's account, seats and spectator link. Cookies hold digests, so replacing a link voids its grant."""

    user_id: int | None = None
    seats: tuple[str, ...] = ()
    watch: str = ""

    @classmethod
    def read(cls, cookies: Mapping[str, str], user_id: int | None) -> "Grants":
        return cls(user_id, tuple(unsigned(cookies, SEATS_COOKIE).split()), unsigned(cookies, WATCH_COOKIE))


@dataclass(frozen=True)
class Viewer:
    """Who a request is made as. `name` is its value for `?as=`, and the owner stays one while viewing as another."""

    name: str
    actor: Actor
    is_owner: bool


class AccessChecker:
    """Checks grants against a battle's seats and links, each read at most once."""

    def __init__(self, battle: Battle, sides: Sequence[str]) -> None:
        self._battle = battle
        self._sides = sides

    @cached_property
    def seats(self) -> list[Seat]:
        return [seat for seat in seats_of(self._battle) if seat.side in self._sides]

    @cached_property
    def players(self) -> tuple[tuple[str, str], ...]:
        """Each seat's id and name."""
        return tuple((seat.uid, seat.name) for seat in self.seats)

    @cached_property
    def _watch(self) -> str:
        return digest(self._battle.links.get(viewpoint=SPECTATORS).token)

    def held_seats(self, grants: Grants) -> list[Seat]:
        """The seats that the grants open, newest first."""
        by_digest = {digest(seat.token): seat for seat in self.seats} if grants.seats else {}
        return [by_digest[each] for each in reversed(grants.seats) if each in by_digest]

    def admit(self, grants: Grants, wanted: str = "") -> Viewer | None:
        """The viewer wanted, if the grants allow it. By default: the GM, the newest seat, or else a spectator."""
        viewer = self._identify(grants, wanted)
        if viewer is None:
            return None
        seated = frozenset(seat.uid for seat in self.seats)
        return replace(viewer, actor=replace(viewer.actor, seated=seated, is_paused=self._battle.paused))

    def _identify(self, grants: Grants, wanted: str) -> Viewer | None:
        is_owner = grants.user_id == self._battle.owner_id
        if is_owner and wanted in ("", AS_GM):
            return Viewer(AS_GM, THE_GM, is_owner)
        if is_owner and wanted in self._sides:
            return Viewer(wanted, Actor("player", side=wanted), is_owner)
        for seat in self.held_seats(grants):
            if wanted in ("", seat.uid):
                teammates = frozenset(each.uid for each in self.seats if each.side == seat.side) - {seat.uid}
                return Viewer(seat.uid, Actor("player", seat.name, seat.side, seat.uid, teammates), is_owner)
        if wanted in ("", AS_SPECTATOR) and (is_owner or (grants.watch and grants.watch == self._watch)):
            return Viewer(AS_SPECTATOR, A_SPECTATOR, is_owner)
        return None


def grant_seat(response: HttpResponse, battle: Battle, held: Grants, token: str) -> None:
    seats = [*(each for each in held.seats if each != digest(token)), digest(token)]
    _set_cookie(response, battle, SEATS_COOKIE, " ".join(seats[-MAX_SEATS_PER_BROWSER:]))
    _keep(response, PLAYER_COOKIE, "1", settings.STATIC_URL)


def grant_watching(response: HttpResponse, battle: Battle, token: str) -> None:
    _set_cookie(response, battle, WATCH_COOKIE, digest(token))


def _set_cookie(response: HttpResponse, battle: Battle, name: str, value: str) -> None:
    set_signed(response, name, value, reverse("table", args=[battle.uid]))


def set_signed(response: HttpResponse, name: str, value: str, path: str) -> None:
    _keep(response, name, signing.dumps(value, salt=name), path)


def _keep(response: HttpResponse, name: str, value: str, path: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=settings.SESSION_COOKIE_AGE,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def unsigned(cookies: Mapping[str, str], name: str) -> str:
    try:
        return str(signing.loads(cookies.get(name, ""), salt=name))
    except signing.BadSignature:
        return ""
