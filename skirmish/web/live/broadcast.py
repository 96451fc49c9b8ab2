"""Works out what each of a battle's sockets must be sent to bring it up to date. It runs in a worker thread."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.template.loader import render_to_string
from django.utils import translation

from skirmish.battles.loading import Current
from skirmish.battles.talking import Ping
from skirmish.geometry.remembering import cached_property
from skirmish.web.live.frames import Frame
from skirmish.web.live.gallery import edition, gallery_of
from skirmish.web.live.presence import Presence
from skirmish.web.live.roll_call import RollCall, Ticket
from skirmish.web.presenters.plan import Paper


@dataclass
class News:
    """What has been announced since the last bulletins. `is_only_play` holds while that is nothing but commands."""

    # An epoch and a revision.
    latest: tuple[int, int] = (0, 0)
    pings: list[Ping] = field(default_factory=list)
    is_only_play: bool = True


@dataclass(frozen=True)
class Screen:
    """One rendering of some layers, and the one that its sockets were sent before."""

    frame: Frame
    earlier: Frame | None

    @cached_property
    def changes(self) -> str:
        return self.frame.changes_since(self.earlier) if self.earlier else self.snapshot

    @cached_property
    def snapshot(self) -> str:
        return self.frame.snapshot


@dataclass(frozen=True)
class Bulletin:
    """For one ticket: `update` leads on from the last bulletin, and `snapshot` from anywhere."""

    since: int
    revision: int
    edition: str
    view: Screen
    own: Sequence[Screen]
    pings: str

    @cached_property
    def changes(self) -> str:
        return "".join(screen.changes for screen in (self.view, *self.own)) + self.pings

    @property
    def is_news(self) -> bool:
        return self.since != self.revision or bool(self.changes)

    @cached_property
    def update(self) -> str:
        return f'<i data-revision="{self.revision}" data-since="{self.since}"></i>{self.changes}'

    @cached_property
    def snapshot(self) -> str:
        return self._whole(self.view, *self.own)

    def snapshot_for(self, edition_held: str) -> str:
        """A page that has just been loaded already holds the view, which is most of the bytes."""
        return self._whole(*self.own) if edition_held == self.edition else self.snapshot

    def _whole(self, *screens: Screen) -> str:
        return f'<i data-revision="{self.revision}"></i>' + "".join(screen.snapshot for screen in screens)


class Broadcast:
    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._revision = 0
        self._roll_call: RollCall | None = None
        self._sent: dict[Hashable, Frame] = {}
        self._watching: int | None = None

    def prepare(
        self, tickets: Mapping[Ticket, int], news: News | None = None, *, is_heartbeat: bool = False
    ) -> dict[Ticket, Bulletin]:
        """Takes each ticket with the number of its sockets. One that gets no bulletin is no longer good."""
        called, news = self._roll_call, news or News(is_only_play=False)
        if is_heartbeat or not (news.is_only_play and called and called.follows(tickets, news.latest)):
            called = self._roll_call = RollCall.take(self._battle_id, tickets)
        if called is None:
            return {}
        battle, current, gallery = called.battle, called.current, gallery_of(self._battle_id)
        viewers = {ticket: called.viewers[ticket] for ticket in tickets if ticket in called.viewers}
        presence = Presence.of((viewer, tickets[ticket]) for ticket, viewer in viewers.items())
        # Spectators are counted only at heartbeats, or each of a thousand arrivals would be pushed to all the rest.
        if is_heartbeat or self._watching is None:
            self._watching = presence.watching
        presence = replace(presence, watching=self._watching)
        screens: dict[Hashable, Screen] = {}

        def screen(whose: Hashable, draw: Callable[[list[Frame]], Frame]) -> Screen:
            if (key := (whose, translation.get_language())) not in screens:
                earlier = self._sent.get(key)
                screens[key] = Screen(draw([earlier] if earlier else []), earlier)
            return screens[key]

        def bulletin(ticket: Ticket) -> Bulletin:
            actor, state = (viewer := viewers[ticket]).actor, current.state
            sides = gallery.perspective(state, actor.viewpoint).sides
            view = screen(("view", actor.viewpoint), lambda _: gallery.view(state, actor.viewpoint))
            seat = screen(("seat", viewer.name), lambda _: gallery.seat(battle, current, actor, called.chat(actor)))
            present = screen("presence", lambda earlier: Frame([presence.layer(sides)], *earlier))
            pings = _drawn([ping for ping in news.pings if ping.reaches(actor)], current)
            return Bulletin(self._revision, current.revision, edition(battle, current), view, (seat, present), pings)

        bulletins = {}
        for ticket in viewers:
            with translation.override(ticket.language):
                bulletins[ticket] = bulletin(ticket)
        self._revision, self._sent = current.revision, {key: each.frame for key, each in screens.items()}
        return bulletins


def _drawn(pings: Sequence[Ping], current: Current) -> str:
    paper = Paper(current.state.battle.grid)
    marks = "".join(render_to_string("map/ping.html", {"ping": ping, "paper": paper}) for ping in pings)
    return marks and f'<svg hx-swap-oob="beforeend:#pings">{marks}</svg>'
