"""A GM's campaigns: starting and ending one, and which battles are in it."""

from django.contrib.auth.models import User
from django.db import transaction

from skirmish.battles import seats
from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE
from skirmish.battles.models import Battle
from skirmish.battles.picture_use import discard_unused
from skirmish.campaigns import members, roster
from skirmish.campaigns.models import Campaign, Chapter
from skirmish.campaigns.sides import likeliest_side
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _

MAX_CAMPAIGNS = 200
GROUP_IS_THERE = _("The group is in that battle. Bring everyone to another first, or delete the campaign.")


def chapter_of(battle: Battle) -> Chapter | None:
    """None for a lone battle."""
    return Chapter.objects.filter(battle=battle).select_related("campaign", "battle").first()


def start(owner: User, name: str, ruleset: str) -> Campaign:
    if owner.campaigns.count() >= MAX_CAMPAIGNS:
        raise Refusal("limit", _("A GM has at most %(limit)s campaigns.", limit=MAX_CAMPAIGNS))
    return owner.campaigns.create(uid=CHANCE.new_id(), name=name, ruleset=ruleset)


def start_from(battle: Battle, name: str) -> Campaign:
    """A campaign whose group is in this battle. Its players keep their seats, and their units make the roster."""
    state = load(battle).state
    with transaction.atomic():
        chapter = _add(start(battle.owner, name, battle.ruleset), battle)
        chapter.status, chapter.party_side = Chapter.Status.CURRENT, likeliest_side(chapter).uid
        chapter.save()
        members.enrol_seated(chapter, state)
        members.notify_tables(chapter.campaign)
    roster.record(chapter)
    return chapter.campaign


@transaction.atomic
def add_battle(campaign: Campaign, battle: Battle) -> Chapter:
    """Adds a battle to prepare out of sight, so its seats and links end. Only a campaign's very first keeps them."""
    chapter = _add(campaign, battle)
    if campaign.members.exists() or campaign.chapters.count() > 1:
        _turn_everyone_out(battle)
    members.notify_tables(campaign)
    return chapter


@transaction.atomic
def take_out(chapter: Chapter) -> None:
    """Makes it a lone battle again, with nobody seated."""
    chapter.campaign.lock()
    require_group_elsewhere(chapter.battle)
    Chapter.objects.filter(pk=chapter.pk).delete()
    _turn_everyone_out(chapter.battle)
    if chapter.is_left:
        seats.pause(chapter.battle, paused=False)


def delete(campaign: Campaign) -> None:
    """Deletes it for good. Its battles become lone ones, and keep their seats."""
    pictures = pictures_of(campaign)
    with transaction.atomic():
        members.notify_tables(campaign)
        for chapter in campaign.chapters.filter(status=Chapter.Status.LEFT):
            seats.pause(chapter.battle, paused=False)
        campaign.delete()
    discard_unused(pictures)


def pictures_of(campaign: Campaign) -> set[str]:
    """The files of its roster and its handouts."""
    portraits = campaign.units.values_list("portrait", flat=True)
    return {*portraits, *campaign.handouts.values_list("picture", flat=True)} - {""}


def require_group_elsewhere(battle: Battle) -> None:
    """Open pages hear where the group has gone from the battle that they show, so it must stay until then."""
    if Chapter.objects.filter(battle=battle, status=Chapter.Status.CURRENT).exists():
        raise Refusal("current", GROUP_IS_THERE)


def require_room(campaign: Campaign, ruleset: str) -> None:
    if campaign.chapters.count() >= limits.CAMPAIGN_BATTLES:
        raise Refusal("limit", _("A campaign has at most %(limit)s battles.", limit=limits.CAMPAIGN_BATTLES))
    if ruleset != campaign.ruleset:
        raise Refusal("other-rules", _("That battle is played under other rules than the campaign."))


def _add(campaign: Campaign, battle: Battle) -> Chapter:
    campaign.lock()
    require_room(campaign, battle.ruleset)
    chapter, is_new = Chapter.objects.get_or_create(battle=battle, defaults={"campaign": campaign})
    if not is_new:
        raise Refusal("in-campaign", _("That battle is already in “%(name)s”.", name=chapter.campaign.name))
    return chapter


def _turn_everyone_out(battle: Battle) -> None:
    for seat in battle.seats.all():
        seats.remove_seat(battle, seat.uid)
    for link in battle.links.all():
        seats.replace_link(battle, link.viewpoint)
