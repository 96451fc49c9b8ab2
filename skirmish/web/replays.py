"""Who may replay what, and the frames of a replay."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skirmish.battles.history import log_of
from skirmish.battles.loading import Current
from skirmish.battles.replaying import start_of_play, state_at
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.perspective import Perspective
from skirmish.web.live.frames import Frame
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.presenters.log import log_layer
from skirmish.web.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.visits import Visit

KEPT_STILLS = 16


class NotStarted(PermissionDenied):
    """There is no step yet that this viewer may see."""


@dataclass(frozen=True)
class Still:
    at: Current
    frame: Frame


# Where each replay was last, so that its next step need only apply and render the difference.
_stills: OrderedDict[Hashable, Still] = OrderedDict()
_lock = threading.Lock()


class Replay:
    """Others see no further back than the start of play: the GM's preparation shows where the secrets were put."""

    def __init__(self, visit: Visit, viewpoint: str) -> None:
        self._visit = visit
        self.is_over = visit.perspective.progress.phase == "over"
        self.viewpoint, self.viewpoints = chosen_viewpoint(visit, viewpoint), open_viewpoints(visit)
        self.start, self.last = start_of_play(visit.battle), visit.current.revision
        self.first = 1 if visit.actor.is_gm else self.start
        if self.first > self.last:
            raise NotStarted(_("There is nothing to replay until the battle has started."))

    def clamp(self, revision: int) -> int:
        return min(self.last, max(self.first, revision))

    def still(self, revision: int) -> Still:
        battle, revision = self._visit.battle, self.clamp(revision)
        key = battle.uid, battle.epoch, self.viewpoint, get_language()
        with _lock:
            last = _stills.pop(key, None)
        if last is None or last.at.revision != revision:
            state = state_at(battle, last.at if last else self._visit.current, revision)
            # A side that did not exist yet saw what the spectators did.
            known = self.viewpoint in (GM, *(side.id for side in state.sides))
            perspective = Perspective(state, self.viewpoint if known else SPECTATORS)
            log = log_layer(perspective, log_of(battle, self.viewpoint, revision))
            frame = Frame([*shared_layers(battle.uid, perspective), log], *([last.frame] if last else []))
            last = Still(Current(revision, state, {}), frame)
        with _lock:
            _stills[key] = last
            if len(_stills) > KEPT_STILLS:
                _stills.popitem(last=False)
        return last
