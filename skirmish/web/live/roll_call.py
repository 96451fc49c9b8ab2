"""All that a broadcast reads from the database. Commands change none of it, so they are pushed without a query."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from skirmish.battles.loading import load
from skirmish.battles.models import Battle
from skirmish.battles.talking import Said, heard_by, latest_message
from skirmish.rules.actor import Actor
from skirmish.rules.forces import Side
from skirmish.web.grants import Grants
from skirmish.web.visits import doorkeeper_of


class Ticket(NamedTuple):
    """All that decides what a socket is shown. Sockets with equal tickets get the same bytes."""

    grants: Grants
    wanted: str
    language: str
    session: str = ""


class RollCall:
    def __init__(self, battle: Battle, tickets: Collection[Ticket]) -> None:
        self.battle, self.current = battle, load(battle)
        self._tickets = frozenset(tickets)
        sessions = Session.objects.filter(pk__in={ticket.session for ticket in tickets} - {""})
        signed_in = {"", *sessions.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)}
        doorkeeper = doorkeeper_of(battle, self.current)
        self.viewers = {
            ticket: viewer
            for ticket in tickets
            if ticket.session in signed_in and (viewer := doorkeeper.admit(ticket.grants, ticket.wanted))
        }
        self._has_chat = latest_message(battle) is not None
        self._chat: dict[str, list[Said]] = {}

    @classmethod
    def take(cls, battle_id: str, tickets: Collection[Ticket]) -> "RollCall | None":
        battle = Battle.objects.filter(uid=battle_id, deleted_at=None).first()
        return cls(battle, tickets) if battle else None

    def follows(self, tickets: Collection[Ticket], latest: tuple[int, int]) -> bool:
        """Moves on to a revision, and says whether the roll still holds there for these tickets."""
        epoch, revision = latest
        if revision and epoch != self.battle.epoch:
            return False
        before, self.battle.revision = self.current.state, max(revision, self.current.revision)
        self.current = load(self.battle)
        return self._tickets.issuperset(tickets) and self.current.state.shares(before, Side)

    def chat(self, actor: Actor) -> list[Said]:
        if actor.sender not in self._chat:
            self._chat[actor.sender] = heard_by(self.battle, actor) if self._has_chat else []
        return self._chat[actor.sender]
