"""The latest rendering of each view of each battle, which pages and pushes share and start the next one from."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from django.utils.translation import get_language

from skirmish.battles.cache import LoadedBattle, cached_for
from skirmish.battles.chat import ChatItem
from skirmish.battles.history import recent_log
from skirmish.battles.models import Battle
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import Actor
from skirmish.rules.records.state import State
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.layers import seat_layers, shared_layers
from skirmish.web.presenters.log import log_layer
from skirmish.web.rendering.frames import Frame, Layer

# How many other views of a battle are searched for a part before it is rendered.
NEIGHBOURS = 6
MAX_FRAMES = 64


class RenderCache:
    """One battle's perspectives and frames. They are immutable, so threads that race here only repeat some work."""

    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._perspectives: dict[str, Perspective] = {}
        self._frames: dict[Hashable, dict[str, tuple[Hashable, Frame]]] = {}

    def perspective(self, state: State, viewpoint: str) -> Perspective:
        last = self._perspectives.get(viewpoint)
        perspective = self._perspectives[viewpoint] = last.after(state) if last else Perspective(state, viewpoint)
        return perspective

    def view(self, state: State, viewpoint: str) -> Frame:
        """What everyone with a viewpoint is shown."""
        return self._cached("view", viewpoint, state) or self._render(
            "view", viewpoint, state, shared_layers(self._battle_id, self.perspective(state, viewpoint))
        )

    def seat(self, battle: Battle, loaded: LoadedBattle, actor: Actor, chat: Sequence[ChatItem]) -> Frame:
        """What one viewer is shown besides: their prompts, log and chat."""
        state, inputs = loaded.state, (battle.epoch, loaded.revision, actor, [item.id for item in chat])
        if cached := self._cached("seat", actor.sender, inputs):
            return cached
        perspective = self.perspective(state, actor.viewpoint)
        log = log_layer(perspective, recent_log(battle, loaded, actor.viewpoint), chat)
        return self._render("seat", actor.sender, inputs, [*seat_layers(perspective, SeatActions(state, actor)), log])

    def _cached(self, kind: str, key: str, inputs: object) -> Frame | None:
        made_from, frame = self._frames.get((kind, get_language()), {}).get(key, (None, None))
        return frame if made_from == inputs else None

    def _render(self, kind: str, key: str, inputs: Any, layers: Iterable[Layer[Any]]) -> Frame:
        frames = dict(self._frames.get((kind, get_language()), {}))
        own = [frames.pop(key)] if key in frames else []
        frame = Frame(layers, *(frame for _inputs, frame in (*own, *list(frames.values())[: -NEIGHBOURS - 1 : -1])))
        self._frames[kind, get_language()] = dict([*frames.items(), (key, (inputs, frame))][-MAX_FRAMES:])
        return frame


def render_cache_of(battle_id: str) -> RenderCache:
    return cached_for(battle_id, RenderCache)


def page_version(battle: Battle, loaded: LoadedBattle) -> str:
    """Names the moment and the language of a page, so that its socket need not send the same view again."""
    return f"{battle.epoch}.{loaded.revision}.{get_language()}"
