"""The latest rendering of each view of each battle, which pages and pushes share and start the next one from."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import get_language

from skirmish.battles.cache import LoadedBattle, cached_for
from skirmish.battles.chat import ChatItem
from skirmish.battles.history import recent_log
from skirmish.battles.models import Battle
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import Actor
from skirmish.rules.records.state import State
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.shared_parts import SharedParts
from skirmish.web.presenters.layers import Players, seat_layers, shared_layers
from skirmish.web.presenters.log import log_section
from skirmish.web.presenters.throws import throws_section
from skirmish.web.rendering.frames import Frame, Layer, Section

# How many other views of a battle are searched for a part before it is rendered.
NEIGHBOURS = 6
MAX_FRAMES = 128
MAX_CARDS = 6


class RenderCache:
    """One battle's perspectives and frames. They are immutable, so threads that race here only repeat some work."""

    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._shared: SharedParts | None = None
        self._perspectives: dict[str, Perspective] = {}
        # By kind, then by owner and language, oldest first: what each frame was made from, and the frame.
        self._frames: dict[str, dict[Hashable, tuple[object, Frame]]] = {"view": {}, "seat": {}}
        # Latest first: each card's language and context, and its HTML.
        self._cards: list[tuple[object, str]] = []

    def perspective(self, state: State, viewpoint: str) -> Perspective:
        shared = self._shared = self._shared.after(state) if self._shared else SharedParts(state)
        last = self._perspectives.get(viewpoint)
        perspective = last.after(state, shared) if last else Perspective(state, viewpoint, shared)
        self._perspectives[viewpoint] = perspective
        return perspective

    def view(self, state: State, viewpoint: str) -> Frame:
        """What everyone with a viewpoint is shown."""
        return self._cached("view", viewpoint, state) or self._render(
            "view", viewpoint, state, shared_layers(self._battle_id, self.perspective(state, viewpoint))
        )

    def seat(
        self, battle: Battle, loaded: LoadedBattle, actor: Actor, chat: Sequence[ChatItem], players: Players = ()
    ) -> Frame:
        """What one viewer is shown besides: their prompts, log and chat."""
        state, inputs = loaded.state, (battle.epoch, loaded.revision, actor, [item.id for item in chat], players)
        if cached := self._cached("seat", actor.sender, inputs):
            return cached
        perspective = self.perspective(state, actor.viewpoint)
        log = recent_log(battle, loaded, actor.viewpoint)
        sections = [log_section(perspective, log, chat)]
        if actor.role == "spectator":
            sections.append(throws_section(perspective, log))
        return self._render(
            "seat", actor.sender, inputs, [*seat_layers(perspective, SeatActions(state, actor), players), *sections]
        )

    def card(self, context: Mapping[str, object]) -> str:
        """Teammates are shown the same card, and most pushes leave a picked unit's as it was."""
        inputs, cards = (get_language(), context), self._cards
        card = next((each for each in cards if each[0] == inputs), None)
        # A copy, since a template stores its own variables in the context.
        card = card or (inputs, render_to_string("table/panel/card.html", dict(context)))
        self._cards = [card, *(each for each in cards if each is not card)][:MAX_CARDS]
        return card[1]

    def _cached(self, kind: str, owner: str, inputs: object) -> Frame | None:
        made_from, frame = self._frames[kind].get((owner, get_language()), (None, None))
        return frame if made_from == inputs else None

    def _render(self, kind: str, owner: str, inputs: object, contents: Iterable[Layer[Any] | Section]) -> Frame:
        frames, language = dict(self._frames[kind]), get_language()
        own = [frames.pop((owner, language))[1]] if (owner, language) in frames else []
        latest_first = [frame for _inputs, frame in reversed(frames.values())]
        neighbours = sorted(latest_first, key=lambda frame: frame.language != language)[:NEIGHBOURS]
        frame = Frame(contents, *own, *neighbours)
        self._frames[kind] = dict([*frames.items(), ((owner, language), (inputs, frame))][-MAX_FRAMES:])
        return frame


def render_cache_of(battle_id: str) -> RenderCache:
    return cached_for(battle_id, RenderCache)


def page_version(battle: Battle, loaded: LoadedBattle) -> str:
    """Names the moment and the language of a page, so that its socket need not send the same view again."""
    return f"{battle.epoch}.{loaded.revision}.{get_language()}"
