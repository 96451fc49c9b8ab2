"""Who may replay what, and the frames of a replay."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass

from cachetools import LRUCache
from django.core.exceptions import PermissionDenied
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skirmish.battles.cache import LoadedBattle, cached_for
from skirmish.battles.history import log_of
from skirmish.battles.replay import start_of_play, state_at
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.requests import BattleAccess
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.presenters.log import log_section
from skirmish.web.rendering.frames import Frame

MAX_RECENT_STEPS = 6


class NotStarted(PermissionDenied):
    """There is no step yet that this viewer may see."""


@dataclass(frozen=True)
class ReplayStep:
    """The battle at one revision, and its rendering."""

    at: LoadedBattle
    frame: Frame


class RecentSteps:
    """Where each of a battle's replays was last, so that its next step need only apply and render the difference."""

    def __init__(self, battle_id: str) -> None:
        self._steps: LRUCache[Hashable, ReplayStep] = LRUCache(MAX_RECENT_STEPS)
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> ReplayStep | None:
        with self._lock:
            return self._steps.get(key)

    def put(self, key: Hashable, step: ReplayStep) -> None:
        with self._lock:
            self._steps[key] = step


class Replay:
    """A battle's history from one viewpoint.

    Only the GM sees further back than the start of play: the preparation shows where the secrets were put.
    """

    def __init__(self, access: BattleAccess, viewpoint: str) -> None:
        self._access = access
        self.is_over = access.perspective.progress.phase == "over"
        self.viewpoint, self.viewpoints = chosen_viewpoint(access, viewpoint), open_viewpoints(access)
        self.start, self.last = start_of_play(access.battle), access.loaded.revision
        self.first = 1 if access.actor.is_gm else self.start
        if self.first > self.last:
            raise NotStarted(_("There is nothing to replay until the battle has started."))

    def clamp(self, revision: int) -> int:
        return min(self.last, max(self.first, revision))

    def step_at(self, revision: int) -> ReplayStep:
        battle, revision = self._access.battle, self.clamp(revision)
        recent, key = cached_for(battle.uid, RecentSteps), (battle.epoch, self.viewpoint, get_language())
        last = recent.get(key)
        if last is None or last.at.revision != revision:
            state = state_at(battle, last.at if last else self._access.loaded, revision)
            # A side that did not exist yet saw what the spectators did.
            exists = self.viewpoint in (GM, *(side.id for side in state.sides))
            perspective = Perspective(state, self.viewpoint if exists else SPECTATORS)
            log = log_section(perspective, log_of(battle, self.viewpoint, revision))
            frame = Frame([*shared_layers(battle.uid, perspective), log], *([last.frame] if last else []))
            last = ReplayStep(LoadedBattle(revision, state, {}), frame)
            recent.put(key, last)
        return last
