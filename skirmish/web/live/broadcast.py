"""Works out what each of a battle's sockets must be sent to bring it up to date. It runs in a worker thread."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.template.loader import render_to_string
from django.utils import translation

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.chat import Ping
from skirmish.geometry.caching import cached_property
from skirmish.rules.records.plan import Floor
from skirmish.rules.records.storeys import level_name
from skirmish.web.live.audience import Audience, ViewerKey
from skirmish.web.live.presence import Presence
from skirmish.web.presenters.plan import GridView
from skirmish.web.render_cache import page_version, render_cache_of
from skirmish.web.rendering.frames import Frame


@dataclass
class PendingChanges:
    """What has been announced since the last push."""

    # An epoch and a revision.
    latest: tuple[int, int] = (0, 0)
    pings: list[Ping] = field(default_factory=list)
    # False once seats, links or chat may have changed.
    is_only_commands: bool = True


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
    """The message for one viewer key: `update` follows the last push, and `snapshot` stands alone."""

    since: int
    revision: int
    page_version: str
    view: SentFrames
    own: Sequence[SentFrames]
    pings: str

    @cached_property
    def changes(self) -> str:
        return "".join(each.changes for each in (self.view, *self.own)) + self.pings

    @property
    def has_changes(self) -> bool:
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

    def _whole(self, *frames: SentFrames) -> str:
        return f'<i data-revision="{self.revision}"></i>' + "".join(each.snapshot for each in frames)


class Broadcast:
    """Makes one battle's pushes, and remembers what was sent last."""

    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._revision = 0
        self.audience: Audience | None = None
        # Who is present on other workers.
        self.elsewhere = Presence()
        self._sent: dict[Hashable, Frame] = {}
        self._viewpoints: dict[ViewerKey, str] = {}
        self._watching: int | None = None

    def prepare(
        self, viewer_keys: Mapping[ViewerKey, int], pending: PendingChanges | None = None, *, is_heartbeat: bool = False
    ) -> dict[ViewerKey, Push]:
        """The push for each viewer key, given how many sockets have it. A key that has lost its access gets none."""
        audience, pending = self.audience, pending or PendingChanges(is_only_commands=False)
        may_reuse = pending.is_only_commands and not is_heartbeat
        if not (may_reuse and audience and audience.advance(viewer_keys, pending.latest)):
            audience = self.audience = Audience.read(self._battle_id, viewer_keys)
        if audience is None:
            return {}
        battle, loaded, render_cache = audience.battle, audience.loaded, render_cache_of(self._battle_id)
        viewers = {key: audience.viewers[key] for key in viewer_keys if key in audience.viewers}
        presence = Presence.of((viewer, viewer_keys[viewer_key]) for viewer_key, viewer in viewers.items())
        presence += self.elsewhere
        # Spectators are counted only at heartbeats, or each of a thousand arrivals would be pushed to all the rest.
        if is_heartbeat or self._watching is None:
            self._watching = presence.watching
        presence = replace(presence, watching=self._watching)
        players, campaign = audience.checker.players, audience.campaign
        frames: dict[Hashable, SentFrames] = {}

        def sent_frames(name: Hashable, render: Callable[[list[Frame]], Frame]) -> SentFrames:
            if (key := (name, translation.get_language())) not in frames:
                earlier = self._sent.get(key)
                frames[key] = SentFrames(render([earlier] if earlier else []), earlier)
            return frames[key]

        def push(viewer_key: ViewerKey) -> Push:
            actor, state = (viewer := viewers[viewer_key]).actor, loaded.state
            sides = render_cache.perspective(state, actor.viewpoint).sides
            view = sent_frames(("view", actor.viewpoint), lambda _: render_cache.view(state, actor.viewpoint))
            if self._viewpoints.get(viewer_key, actor.viewpoint) != actor.viewpoint:  # The seat has changed sides.
                view = SentFrames(view.frame, None)
            seat = sent_frames(
                ("seat", viewer.name), lambda _: render_cache.seat(battle, loaded, actor, audience.chat(actor), players)
            )
            present = sent_frames("presence", lambda earlier: Frame([presence.layer(sides)], *earlier))
            news = sent_frames(campaign.key(actor), lambda earlier: Frame(campaign.layers(actor), *earlier))
            pings = _render_pings([ping for ping in pending.pings if ping.reaches(actor)], loaded)
            own = seat, present, news
            return Push(self._revision, loaded.revision, page_version(battle, loaded), view, own, pings)

        pushes = {}
        for viewer_key in viewers:
            with translation.override(viewer_key.language):
                pushes[viewer_key] = push(viewer_key)
        self._revision, self._sent = loaded.revision, {key: each.frame for key, each in frames.items()}
        self._viewpoints = {key: viewer.actor.viewpoint for key, viewer in viewers.items()}
        return pushes


def _render_pings(pings: Sequence[Ping], loaded: LoadedBattle) -> str:
    paper = GridView(loaded.state.battle.grid)
    names = {floor.level: level_name(floor.level) for floor in loaded.state.all(Floor).values()} if pings else {}
    contexts = ({"ping": ping, "paper": paper, "storey": names.get(ping.level)} for ping in pings)
    marks = "".join(render_to_string("map/ping.html", context) for context in contexts)
    return marks and f'<svg hx-swap-oob="beforeend:#pings">{marks}</svg>'
