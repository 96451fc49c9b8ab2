"""Works out what each of a battle's sockets must be sent to bring it up to date. It runs in a worker thread."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property

from django.contrib.sessions.models import Session
from django.utils import timezone, translation

from skirmish.battles.history import log_of
from skirmish.battles.loading import Current, load
from skirmish.battles.models import Battle
from skirmish.rules.choices import Choices
from skirmish.rules.perspective import Perspective
from skirmish.web.grants import Grants, Viewer
from skirmish.web.live.frames import Frame, Layer
from skirmish.web.presenters.layers import seat_layers, shared_layers
from skirmish.web.visits import doorkeeper_of


@dataclass(frozen=True)
class Ticket:
    """All that decides what a socket is shown. Sockets with equal tickets get the same bytes."""

    grants: Grants
    wanted: str
    language: str
    session: str = ""


class Screen:
    """One rendering of some layers, with the way there from the rendering before."""

    def __init__(self, basis: Hashable, frame: Frame, changes: str) -> None:
        self.basis = basis
        self.frame = frame
        self.changes = changes

    @classmethod
    def following(cls, previous: "Screen | None", basis: Hashable, layers: list[Layer]) -> "Screen":
        frame = Frame(layers, previous.frame if previous else None)
        return cls(basis, frame, frame.changes_since(previous.frame) if previous else frame.snapshot())

    @cached_property
    def snapshot(self) -> str:
        return self.frame.snapshot()


@dataclass(frozen=True)
class Bulletin:
    """For one ticket: `update` leads on from the last bulletin, and `snapshot` from anywhere."""

    since: int
    revision: int
    screens: tuple[Screen, Screen]

    @property
    def is_news(self) -> bool:
        return self.since != self.revision or any(screen.changes for screen in self.screens)

    @cached_property
    def update(self) -> str:
        stamp = f'<i data-revision="{self.revision}" data-since="{self.since}"></i>'
        return stamp + "".join(screen.changes for screen in self.screens)

    @cached_property
    def snapshot(self) -> str:
        return f'<i data-revision="{self.revision}"></i>' + "".join(screen.snapshot for screen in self.screens)


class Broadcast:
    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._revision = 0
        self._screens: dict[Hashable, Screen] = {}

    def prepare(self, tickets: Collection[Ticket]) -> dict[Ticket, Bulletin]:
        """A ticket that gets no bulletin is no longer good."""
        battle = Battle.objects.filter(uid=self._battle_id, deleted_at=None).first()
        if battle is None:
            return {}
        current = load(battle)
        screens: dict[Hashable, Screen] = {}
        bulletins = {}
        for ticket, viewer in self._admit(battle, current, tickets).items():
            with translation.override(ticket.language):
                pair = self._screens_for(battle, current, viewer, ticket.language, screens)
            bulletins[ticket] = Bulletin(self._revision, current.revision, pair)
        self._revision, self._screens = current.revision, screens
        return bulletins

    def _admit(self, battle: Battle, current: Current, tickets: Collection[Ticket]) -> dict[Ticket, Viewer]:
        sessions = Session.objects.filter(pk__in={ticket.session for ticket in tickets} - {""})
        signed_in = {"", *sessions.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)}
        doorkeeper = doorkeeper_of(battle, current)
        return {
            ticket: viewer
            for ticket in tickets
            if ticket.session in signed_in and (viewer := doorkeeper.admit(ticket.grants, ticket.wanted))
        }

    def _screens_for(
        self, battle: Battle, current: Current, viewer: Viewer, language: str, screens: dict[Hashable, Screen]
    ) -> tuple[Screen, Screen]:
        """The screen shared by the viewer's viewpoint, and the small one of the viewer's own."""
        actor = viewer.actor
        perspective = Perspective(current.state, actor.viewpoint)
        shared, own = ("view", actor.viewpoint, language), ("seat", viewer.name, language)
        if shared not in screens:
            screens[shared] = self._unchanged(shared, current.revision) or Screen.following(
                self._screens.get(shared),
                current.revision,
                shared_layers(battle.uid, perspective, log_of(battle, actor.viewpoint, current.revision)),
            )
        if own not in screens:
            screens[own] = self._unchanged(own, (current.revision, actor)) or Screen.following(
                self._screens.get(own),
                (current.revision, actor),
                seat_layers(perspective, Choices(current.state, actor)),
            )
        return screens[shared], screens[own]

    def _unchanged(self, key: Hashable, basis: Hashable) -> Screen | None:
        previous = self._screens.get(key)
        return Screen(basis, previous.frame, "") if previous and previous.basis == basis else None
