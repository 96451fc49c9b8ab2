"""Who may replay what, and the frames of a replay."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.history import log_of
from skirmish.battles.replay import start_of_play, state_at
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.requests import BattleAccess
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.presenters.log import log_layer
from skirmish.web.rendering.frames import Frame

CACHED_STEPS = 16


class NotStarted(PermissionDenied):
    """There is no step yet that this viewer may see."""


@dataclass(frozen=True)
class ReplayStep:
    at: LoadedBattle
    frame: Frame


# Where each replay was last, so that its next step need only apply and render the difference.
_steps: OrderedDict[Hashable, ReplayStep] = OrderedDict()
_lock = threading.Lock()


class Replay:
    """Others see no further back than the start of play: the GM's preparation shows where the secrets were put."""

    def __init__(self, access: BattleAccess, viewpoint: str) -> None:
        self._visit = access
        self.is_over = access.perspective.progress.phase == "over"
        self.viewpoint, self.viewpoints = chosen_viewpoint(access, viewpoint), open_viewpoints(access)
        self.start, self.last = start_of_play(access.battle), access.loaded.revision
        self.first = 1 if access.actor.is_gm else self.start
        if self.first > self.last:
            raise NotStarted(_("There is nothing to replay until the battle has started."))

    def clamp(self, revision: int) -> int:
        return min(self.last, max(self.first, revision))

    def still(self, revision: int) -> ReplayStep:
        battle, revision = self._visit.battle, self.clamp(revision)
        key = battle.uid, battle.epoch, self.viewpoint, get_language()
        with _lock:
            last = _steps.pop(key, None)
        if last is None or last.at.revision != revision:
            state = state_at(battle, last.at if last else self._visit.loaded, revision)
            # A side that did not exist yet saw what the spectators did.
            known = self.viewpoint in (GM, *(side.id for side in state.sides))
            perspective = Perspective(state, self.viewpoint if known else SPECTATORS)
            log = log_layer(perspective, log_of(battle, self.viewpoint, revision))
            frame = Frame([*shared_layers(battle.uid, perspective), log], *([last.frame] if last else []))
            last = ReplayStep(LoadedBattle(revision, state, {}), frame)
        with _lock:
            _steps[key] = last
            if len(_steps) > CACHED_STEPS:
                _steps.popitem(last=False)
        return last
