"""Works out what each of a battle's sockets must be sent to bring it up to date. It runs in a worker thread."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.template.loader import render_to_string
from django.utils import translation

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.chat import Ping
from skirmish.geometry.caching import cached_property
from skirmish.web.live.audience import Audience, ViewerKey
from skirmish.web.live.presence import Presence
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.cache import page_version, render_cache_of
from skirmish.web.rendering.frames import Frame


@dataclass
class PendingChanges:
    """What has been announced since the last bulletins. `is_only_play` holds while that is nothing but commands."""

    # An epoch and a revision.
    latest: tuple[int, int] = (0, 0)
    pings: list[Ping] = field(default_factory=list)
    is_only_play: bool = True


@dataclass(frozen=True)
class SentFrames:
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
class Push:
    """For one ticket: `update` leads on from the last bulletin, and `snapshot` from anywhere."""

    since: int
    revision: int
    page_version: str
    view: SentFrames
    own: Sequence[SentFrames]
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

    def snapshot_for(self, version_held: str) -> str:
        """A page that has just been loaded already holds the view, which is most of the bytes."""
        return self._whole(*self.own) if version_held == self.page_version else self.snapshot

    def _whole(self, *screens: SentFrames) -> str:
        return f'<i data-revision="{self.revision}"></i>' + "".join(screen.snapshot for screen in screens)


class Broadcast:
    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._revision = 0
        self._audience: Audience | None = None
        self._sent: dict[Hashable, Frame] = {}
        self._watching: int | None = None

    def prepare(
        self, viewer_keys: Mapping[ViewerKey, int], pending: PendingChanges | None = None, *, is_heartbeat: bool = False
    ) -> dict[ViewerKey, Push]:
        """Takes each ticket with the number of its sockets. One that gets no bulletin is no longer good."""
        called, pending = self._audience, pending or PendingChanges(is_only_play=False)
        if is_heartbeat or not (pending.is_only_play and called and called.follows(viewer_keys, pending.latest)):
            called = self._audience = Audience.take(self._battle_id, viewer_keys)
        if called is None:
            return {}
        battle, loaded, render_cache = called.battle, called.loaded, render_cache_of(self._battle_id)
        viewers = {viewer_key: called.viewers[viewer_key] for viewer_key in viewer_keys if viewer_key in called.viewers}
        presence = Presence.of((viewer, viewer_keys[viewer_key]) for viewer_key, viewer in viewers.items())
        # Spectators are counted only at heartbeats, or each of a thousand arrivals would be pushed to all the rest.
        if is_heartbeat or self._watching is None:
            self._watching = presence.watching
        presence = replace(presence, watching=self._watching)
        screens: dict[Hashable, SentFrames] = {}

        def screen(whose: Hashable, draw: Callable[[list[Frame]], Frame]) -> SentFrames:
            if (key := (whose, translation.get_language())) not in screens:
                earlier = self._sent.get(key)
                screens[key] = SentFrames(draw([earlier] if earlier else []), earlier)
            return screens[key]

        def push(viewer_key: ViewerKey) -> Push:
            actor, state = (viewer := viewers[viewer_key]).actor, loaded.state
            sides = render_cache.perspective(state, actor.viewpoint).sides
            view = screen(("view", actor.viewpoint), lambda _: render_cache.view(state, actor.viewpoint))
            seat = screen(("seat", viewer.name), lambda _: render_cache.seat(battle, loaded, actor, called.chat(actor)))
            present = screen("presence", lambda earlier: Frame([presence.layer(sides)], *earlier))
            pings = _drawn([ping for ping in pending.pings if ping.reaches(actor)], loaded)
            return Push(self._revision, loaded.revision, page_version(battle, loaded), view, (seat, present), pings)

        pushes = {}
        for viewer_key in viewers:
            with translation.override(viewer_key.language):
                pushes[viewer_key] = push(viewer_key)
        self._revision, self._sent = loaded.revision, {key: each.frame for key, each in screens.items()}
        return pushes


def _drawn(pings: Sequence[Ping], loaded: LoadedBattle) -> str:
    paper = GridView(loaded.state.battle.grid)
    marks = "".join(render_to_string("map/ping.html", {"ping": ping, "paper": paper}) for ping in pings)
    return marks and f'<svg hx-swap-oob="beforeend:#pings">{marks}</svg>'
