"""Pictures and notes that the GM shows, and who may find them again."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from skirmish.battles.commands import CHANCE
from skirmish.battles.picture_use import discard_unused
from skirmish.campaigns.members import notify_tables
from skirmish.campaigns.models import Campaign, Handout, Member
from skirmish.rules import limits
from skirmish.rules.actor import Actor
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _


def open_to(campaign: Campaign, actor: Actor) -> QuerySet[Handout]:
    """A player keeps all that they have been shown. Spectators get only what is on show to everyone."""
    handouts = campaign.handouts.select_related("member")
    if actor.is_gm:
        return handouts
    if actor.role == "spectator":
        return handouts.filter(is_on_show=True, is_private=False)
    theirs = Member.objects.filter(seats__uid=actor.seat)
    return handouts.filter(Q(is_private=False) | Q(member__in=theirs)).exclude(shown_at=None).order_by("-shown_at")


def add(campaign: Campaign, title: str, text: str, picture: str, member: Member | None) -> Handout:
    if campaign.handouts.count() >= limits.HANDOUTS:
        raise Refusal("limit", _("A campaign has at most %(limit)s handouts.", limit=limits.HANDOUTS))
    return campaign.handouts.create(
        uid=CHANCE.new_id(), title=title, text=text, picture=picture, member=member, is_private=bool(member)
    )


@transaction.atomic
def show(handout: Handout) -> None:
    """Opens it on its readers' screens, in place of whatever the same readers were shown before."""
    handouts = handout.campaign.handouts
    handouts.filter(is_private=handout.is_private, member=handout.member).update(is_on_show=False)
    handouts.filter(pk=handout.pk).update(is_on_show=True, shown_at=timezone.now())
    notify_tables(handout.campaign)


def put_away(handout: Handout) -> None:
    Handout.objects.filter(pk=handout.pk).update(is_on_show=False)
    notify_tables(handout.campaign)


def delete(handout: Handout) -> None:
    Handout.objects.filter(pk=handout.pk).delete()
    notify_tables(handout.campaign)
    discard_unused({handout.picture} - {""})
