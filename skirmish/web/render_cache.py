"""The latest rendering of each view of each battle, which pages and pushes share and start the next one from."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from django.utils.translation import get_language

from skirmish.battles.cache import KEPT_BATTLES, LoadedBattle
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
KEPT_FRAMES = 64


class RenderCache:
    """All that it keeps is immutable, so threads that race here only do some work twice."""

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
        return self._kept("view", viewpoint, state) or self._keep(
            "view", viewpoint, state, shared_layers(self._battle_id, self.perspective(state, viewpoint))
        )

    def seat(self, battle: Battle, loaded: LoadedBattle, actor: Actor, chat: Sequence[ChatItem]) -> Frame:
        """What one viewer is shown besides."""
        state, basis = loaded.state, (battle.epoch, loaded.revision, actor, [said.id for said in chat])
        if kept := self._kept("seat", actor.sender, basis):
            return kept
        perspective = self.perspective(state, actor.viewpoint)
        log = log_layer(perspective, recent_log(battle, loaded, actor.viewpoint), chat)
        return self._keep("seat", actor.sender, basis, [*seat_layers(perspective, SeatActions(state, actor)), log])

    def _kept(self, kind: str, whose: str, basis: object) -> Frame | None:
        made_from, frame = self._frames.get((kind, get_language()), {}).get(whose, (None, None))
        return frame if made_from == basis else None

    def _keep(self, kind: str, whose: str, basis: Any, layers: Iterable[Layer[Any]]) -> Frame:
        frames = dict(self._frames.get((kind, get_language()), {}))
        own = [frames.pop(whose)] if whose in frames else []
        frame = Frame(layers, *(frame for _basis, frame in (*own, *list(frames.values())[: -NEIGHBOURS - 1 : -1])))
        self._frames[kind, get_language()] = dict([*frames.items(), (whose, (basis, frame))][-KEPT_FRAMES:])
        return frame


_caches: OrderedDict[str, RenderCache] = OrderedDict()
_lock = threading.Lock()


def render_cache_of(battle_id: str) -> RenderCache:
    with _lock:
        render_cache = _caches.setdefault(battle_id, RenderCache(battle_id))
        _caches.move_to_end(battle_id)
        if len(_caches) > KEPT_BATTLES:
            _caches.popitem(last=False)
    return render_cache


def page_version(battle: Battle, loaded: LoadedBattle) -> str:
    """Names the moment and the language of a page, so that its socket need not send the same view again."""
    return f"{battle.epoch}.{loaded.revision}.{get_language()}"
