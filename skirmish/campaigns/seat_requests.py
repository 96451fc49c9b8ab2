"""Getting a seat back by the GM's approval, from a browser or an address that holds nothing of the member's."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from skirmish.campaigns.members import notify_tables
from skirmish.campaigns.models import Campaign, Member, SeatRequest
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _

LAPSES_AFTER = timedelta(minutes=30)
MAX_WAITING = 20


def unexpired(campaign: Campaign) -> QuerySet[SeatRequest]:
    recent = SeatRequest.objects.filter(member__campaign=campaign, made_at__gt=timezone.now() - LAPSES_AFTER)
    return recent.select_related("member")


def waiting(campaign: Campaign) -> QuerySet[SeatRequest]:
    return unexpired(campaign).filter(is_approved=False)


@transaction.atomic
def ask(member: Member) -> SeatRequest:
    (campaign := member.campaign).lock()
    SeatRequest.objects.filter(member__campaign=campaign).exclude(pk__in=unexpired(campaign)).delete()
    if waiting(campaign).count() >= MAX_WAITING:
        raise Refusal("limit", _("%(limit)s requests are already waiting for the GM.", limit=MAX_WAITING))
    free = {str(number) for number in range(1000, 10_000)} - {each.code for each in unexpired(campaign)}
    notify_tables(campaign)
    return member.requests.create(code=secrets.choice(list(free)))


@transaction.atomic
def answer(campaign: Campaign, code: str, *, approve: bool) -> None:
    """One that has lapsed, or has had its answer, is left alone."""
    request = waiting(campaign).filter(code=code)
    if approve:
        request.update(is_approved=True)
    else:
        request.delete()
    notify_tables(campaign)
