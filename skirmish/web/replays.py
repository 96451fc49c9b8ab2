"""Who may replay what, and the frames of a replay."""

import threading
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from cachetools import LRUCache
from django.core.exceptions import PermissionDenied
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skirmish.battles.cache import LoadedBattle, cached_for
from skirmish.battles.history import log_of
from skirmish.battles.replay import start_of_play, state_at, states_back
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.records.pictures import laid_pictures, without_pictures
from skirmish.rules.records.state import State
from skirmish.rules.visibility.exploration import within_what_is_known
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.visibility.perspective import Perspective
from skirmish.server.shared_cache import with_shared_cache
from skirmish.web.access.requests import BattleAccess
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.presenters.log import log_section
from skirmish.web.rendering.frames import Frame

MAX_RECENT_STEPS = 6
WATCHED_SECONDS = 60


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
        self._explored = KnownState(access.loaded.state, self.viewpoint).explored
        self.first = 1 if access.actor.is_gm else self.start
        if self.first > self.last:
            raise NotStarted(_("There is nothing to replay until the battle has started."))

    def clamp(self, revision: int) -> int:
        return min(self.last, max(self.first, revision))

    def step_at(self, revision: int) -> ReplayStep:
        battle, revision = self._access.battle, self.clamp(revision)
        recent, key = cached_for(battle.uid, RecentSteps), self._key
        last = recent.get(key)
        if last is None or last.at.revision != revision:
            state = state_at(battle, last.at if last else self._access.loaded, revision)
            perspective = self._perspective(state)
            if perspective.masked_pictures:
                with_shared_cache(lambda cache: cache.set(self._shared_key, revision, WATCHED_SECONDS))
            log = log_section(perspective, log_of(battle, self.viewpoint, revision))
            frame = Frame([*shared_layers(battle.uid, perspective), log], *([last.frame] if last else []))
            last = ReplayStep(LoadedBattle(revision, state, {}), frame)
            recent.put(key, last)
        return last

    def latest_watched(self) -> Iterator[Perspective]:
        """The steps last shown by this worker and by any, whose tiles a page is likely to be asking for."""
        battle, loaded = self._access.battle, self._access.loaded
        last = cached_for(battle.uid, RecentSteps).get(self._key)
        if last and last.at.revision >= self.first:
            yield self._perspective(last.at.state)
        if revision := with_shared_cache(lambda cache: cache.get(self._shared_key)):
            yield self._perspective(state_at(battle, last.at if last else loaded, self.clamp(revision)))

    def ways_it_was_masked(self) -> Iterator[Perspective]:
        """From the last step back, each one at which the pictures or the explored ground differ."""
        later = None
        for state in states_back(self._access.battle, self._access.loaded, self.first):
            known = laid_pictures(state), self._known(state).explored
            if all(known) and known != later:
                yield self._perspective(state)
            later = known

    @property
    def _key(self) -> Hashable:
        return self._access.battle.epoch, self.viewpoint, get_language(), self._explored

    @property
    def _shared_key(self) -> str:
        return f"replay:{self._access.battle.uid}:{self.viewpoint}"

    def _known(self, state: State) -> KnownState:
        """A side that did not exist yet saw what the spectators did."""
        exists = self.viewpoint in (GM, *(side.id for side in state.sides))
        return KnownState(state, self.viewpoint if exists else SPECTATORS)

    def _perspective(self, state: State) -> Perspective:
        """Ground and pictures that were known then are left out if they no longer are."""
        known = self._known(state)
        if self._explored:
            state = within_what_is_known(known, self._explored, self._access.loaded.state.battle)
            state = state if known.explored else without_pictures(state)
        return Perspective(state, known.viewpoint)
