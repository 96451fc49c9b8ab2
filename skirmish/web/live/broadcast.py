"""Works out what each of a battle's sockets must be sent to bring it up to date. It runs in a worker thread."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from django.contrib.sessions.models import Session
from django.template.loader import render_to_string
from django.utils import timezone, translation

from skirmish.battles.history import Told, log_of
from skirmish.battles.loading import Current, load
from skirmish.battles.models import Battle
from skirmish.battles.talking import Ping, heard_by, latest_message
from skirmish.rules.choices import Choices
from skirmish.rules.perspective import Perspective
from skirmish.web.grants import Grants, Viewer
from skirmish.web.live.frames import Frame, Layer
from skirmish.web.live.presence import Presence
from skirmish.web.presenters.layers import seat_layers, shared_layers
from skirmish.web.presenters.log import log_layer
from skirmish.web.presenters.plan import Paper
from skirmish.web.visits import doorkeeper_of


@dataclass(frozen=True)
class Ticket:
    """All that decides what a socket is shown. Sockets with equal tickets get the same bytes."""

    grants: Grants
    wanted: str
    language: str
    session: str = ""


@dataclass(frozen=True)
class Screen:
    """One rendering of some layers, what it was made from, and the way there from the rendering before."""

    basis: Hashable
    frame: Frame
    changes: str


@dataclass(frozen=True)
class Bulletin:
    """For one ticket: `update` leads on from the last bulletin, and `snapshot` from anywhere."""

    since: int
    revision: int
    screens: Sequence[Screen]
    pings: str

    @cached_property
    def changes(self) -> str:
        return "".join(screen.changes for screen in self.screens) + self.pings

    @property
    def is_news(self) -> bool:
        return self.since != self.revision or bool(self.changes)

    @cached_property
    def update(self) -> str:
        return f'<i data-revision="{self.revision}" data-since="{self.since}"></i>{self.changes}'

    @cached_property
    def snapshot(self) -> str:
        return f'<i data-revision="{self.revision}"></i>' + "".join(screen.frame.snapshot for screen in self.screens)


class Edition:
    """The screens of one moment. Each is rendered once, and only if what it is made from has changed."""

    def __init__(
        self, battle: Battle, current: Current, presence: Presence, earlier: Mapping[Hashable, Screen]
    ) -> None:
        self.screens: dict[Hashable, Screen] = {}
        self._battle, self._current, self._presence, self._earlier = battle, current, presence, earlier
        self._latest_message = latest_message(battle)
        self._perspective: Callable[[str], Perspective] = cache(lambda viewpoint: Perspective(current.state, viewpoint))
        self._log: Callable[[str], list[Told]] = cache(lambda viewpoint: log_of(battle, viewpoint, current.revision))

    def screens_for(self, viewer: Viewer, language: str) -> list[Screen]:
        battle, state, actor = self._battle, self._current.state, viewer.actor
        perspective, moment = self._perspective(actor.viewpoint), (battle.epoch, self._current.revision)

        def own_layers() -> list[Layer]:
            log = log_layer(perspective, self._log(actor.viewpoint), heard_by(battle, actor))
            return [*seat_layers(perspective, Choices(state, actor)), log]

        return [
            self._screen(("view", actor.viewpoint, language), moment, lambda: shared_layers(battle.uid, perspective)),
            self._screen(("seat", viewer.name, language), (moment, actor, self._latest_message), own_layers),
            self._screen(
                ("presence", language), (moment, self._presence), lambda: [self._presence.layer(perspective.sides)]
            ),
        ]

    def _screen(self, key: Hashable, basis: Hashable, layers: Callable[[], list[Layer]]) -> Screen:
        if key not in self.screens:
            earlier = self._earlier.get(key)
            if earlier and earlier.basis == basis:
                self.screens[key] = replace(earlier, changes="")
            else:
                frame = Frame(layers(), earlier.frame if earlier else None)
                self.screens[key] = Screen(
                    basis, frame, frame.changes_since(earlier.frame) if earlier else frame.snapshot
                )
        return self.screens[key]


class Broadcast:
    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._revision = 0
        self._screens: dict[Hashable, Screen] = {}
        self._watching: int | None = None

    def prepare(
        self, tickets: Mapping[Ticket, int], pings: Sequence[Ping] = (), *, is_heartbeat: bool = False
    ) -> dict[Ticket, Bulletin]:
        """Takes each ticket with the number of its sockets. One that gets no bulletin is no longer good."""
        battle = Battle.objects.filter(uid=self._battle_id, deleted_at=None).first()
        if battle is None:
            return {}
        current = load(battle)
        viewers = _admit(battle, current, tickets)
        presence = Presence.of((viewer, tickets[ticket]) for ticket, viewer in viewers.items())
        # Spectators are counted only at heartbeats, or each of a thousand arrivals would be pushed to all the rest.
        if is_heartbeat or self._watching is None:
            self._watching = presence.watching

        edition = Edition(battle, current, replace(presence, watching=self._watching), self._screens)
        bulletins = {}
        for ticket, viewer in viewers.items():
            with translation.override(ticket.language):
                drawn = _drawn([ping for ping in pings if ping.reaches(viewer.actor)], current)
                screens = edition.screens_for(viewer, ticket.language)
            bulletins[ticket] = Bulletin(self._revision, current.revision, screens, drawn)
        self._revision, self._screens = current.revision, edition.screens
        return bulletins


def _admit(battle: Battle, current: Current, tickets: Iterable[Ticket]) -> dict[Ticket, Viewer]:
    sessions = Session.objects.filter(pk__in={ticket.session for ticket in tickets} - {""})
    signed_in = {"", *sessions.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)}
    doorkeeper = doorkeeper_of(battle, current)
    return {
        ticket: viewer
        for ticket in tickets
        if ticket.session in signed_in and (viewer := doorkeeper.admit(ticket.grants, ticket.wanted))
    }


def _drawn(pings: Sequence[Ping], current: Current) -> str:
    paper = Paper(current.state.battle.grid)
    marks = "".join(render_to_string("map/ping.html", {"ping": ping, "paper": paper}) for ping in pings)
    return marks and f'<svg hx-swap-oob="beforeend:#pings">{marks}</svg>'
