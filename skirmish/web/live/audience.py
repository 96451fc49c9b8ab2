"""Who is watching a battle, and what they may see."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from skirmish.battles.cache import load
from skirmish.battles.chat import ChatItem, latest_message, messages_for
from skirmish.battles.models import Battle
from skirmish.rules.actor import Actor
from skirmish.rules.records.forces import Side
from skirmish.web.access.grants import AS_SPECTATOR, Grants
from skirmish.web.access.requests import access_checker_of
from skirmish.web.presenters.campaigns import CampaignAtTable


class ViewerKey(NamedTuple):
    """All that decides what a socket is shown. Sockets with equal keys get the same bytes."""

    grants: Grants
    wanted: str
    language: str
    session: str = ""

    @property
    def is_spectator(self) -> bool:
        return self.wanted == AS_SPECTATOR


class Audience:
    """All that a broadcast reads from the database. Commands change none of it, so their pushes need no query."""

    def __init__(self, battle: Battle, viewer_keys: Collection[ViewerKey]) -> None:
        self.battle, self.loaded = battle, load(battle)
        self._viewer_keys = frozenset(viewer_keys)
        sessions = Session.objects.filter(pk__in={viewer_key.session for viewer_key in viewer_keys} - {""})
        signed_in = {"", *sessions.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)}
        self.checker = checker = access_checker_of(battle, self.loaded)
        self.viewers = {
            viewer_key: viewer
            for viewer_key in viewer_keys
            if viewer_key.session in signed_in and (viewer := checker.admit(viewer_key.grants, viewer_key.wanted))
        }
        self.campaign = CampaignAtTable(battle)
        self._has_chat = latest_message(battle) is not None
        self._chat: dict[str, list[ChatItem]] = {}

    @classmethod
    def read(cls, battle_id: str, viewer_keys: Collection[ViewerKey]) -> "Audience | None":
        battle = Battle.objects.filter(uid=battle_id, deleted_at=None).first()
        return cls(battle, viewer_keys) if battle else None

    def advance(self, viewer_keys: Collection[ViewerKey], latest: tuple[int, int]) -> bool:
        """Moves on to an epoch and revision. False if the audience must be read again, as after a change of sides."""
        epoch, revision = latest
        if revision and epoch != self.battle.epoch:
            return False
        before, self.battle.revision = self.loaded.state, max(revision, self.loaded.revision)
        self.loaded = load(self.battle)
        return self._viewer_keys.issuperset(viewer_keys) and self.loaded.state.shares(before, Side)

    def chat(self, actor: Actor) -> list[ChatItem]:
        if actor.sender not in self._chat:
            self._chat[actor.sender] = messages_for(self.battle, actor) if self._has_chat else []
        return self._chat[actor.sender]
