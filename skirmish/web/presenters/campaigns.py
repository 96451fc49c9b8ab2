"""What a table shows of its battle's campaign, and the rows of a campaign's roster."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from django.urls import reverse

from skirmish.battles.models import Battle
from skirmish.campaigns import seat_requests
from skirmish.campaigns.collection import chapter_of
from skirmish.campaigns.members import members_by_seat
from skirmish.campaigns.models import ABSENT, GONE, Campaign, RosterUnit
from skirmish.geometry.caching import cached_property
from skirmish.rules.actor import Actor
from skirmish.rules.cards import Card
from skirmish.rules.records.forces import FATES, Unit
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import Phrase, _
from skirmish.web.rendering.frames import Layer, Part


class CampaignAtTable:
    """It reads the database when it is made, and never for a push."""

    def __init__(self, battle: Battle) -> None:
        self._battle_id, self._chapter = battle.uid, chapter_of(battle)
        if self._chapter:
            campaign = self._chapter.campaign
            self._members = members_by_seat(battle)
            self._on_show = list(campaign.handouts.filter(is_on_show=True).order_by("-shown_at").defer("text"))
            self._requests = [(each.code, each.member.name) for each in seat_requests.waiting(campaign)]

    def key(self, actor: Actor) -> Hashable:
        """The same for all who get the same layers."""
        return "campaign", self._chapter and actor.sender

    def layers(self, actor: Actor) -> list[Layer[Part]]:
        if not self._chapter:
            return [Layer("campaign", []), Layer("campaign_menu", [])]
        data = {**self._about, "role": actor.role, "seat": actor.seat if actor.seat in self._members else ""}
        news = {"requests": self._requests} if actor.is_gm else {"handout": self._latest_handout(actor)}
        return [
            Layer("campaign", [Part("campaign-news", "campaigns/at_table.html", data | news)]),
            Layer("campaign_menu", [Part("campaign-entries", "campaigns/menu.html", data)]),
        ]

    @cached_property
    def _about(self) -> dict[str, object]:
        assert self._chapter
        return {"battle_id": self._battle_id, "campaign_id": self._chapter.campaign.uid, "status": self._chapter.status}

    def _latest_handout(self, actor: Actor) -> str:
        """Names one showing of it, so that a page opens it once."""
        member = self._members.get(actor.seat)
        theirs = (each for each in self._on_show if not each.is_private or (member and each.member_id == member.pk))
        return next((f"{each.uid} {each.shown_at:%Y%m%d%H%M%S%f}" for each in theirs), "")


class RosterRow(NamedTuple):
    entry: RosterUnit
    unit: Unit
    card: Card
    fate: Phrase | None
    portrait_address: str


def roster_rows(campaign: Campaign, entries: Iterable[RosterUnit]) -> list[RosterRow]:
    ruleset = RULESETS[campaign.ruleset]
    fates = dict.fromkeys((GONE, ABSENT), _("Not on the map")) | {key: word for key, word in FATES.items() if key}

    def row(entry: RosterUnit) -> RosterRow:
        unit = entry.unit
        card = ruleset.roster.card(ruleset.roster.sheet(unit.sheet), {})
        address = unit.portrait and reverse("campaign-portrait", args=[campaign.uid, unit.portrait])
        faced = replace(unit, emblem=unit.emblem or ruleset.emblem_of(unit))
        return RosterRow(entry, faced, card, fates.get(entry.fate), address)

    return [row(each) for each in entries]
