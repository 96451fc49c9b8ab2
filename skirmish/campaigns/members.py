"""A campaign's members and links. Each change reaches the seats and links of all its battles in one transaction."""

from django.db import transaction

from skirmish.accounts.tokens import new_token
from skirmish.battles import seats
from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE
from skirmish.battles.models import Battle, Link, Seat
from skirmish.battles.notify import notify_hubs
from skirmish.campaigns.models import PARTY, Campaign, Chapter, Member, SeatRequest
from skirmish.campaigns.sides import seated_sides, sides_to_take
from skirmish.rules import limits
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State
from skirmish.rules.words import _


def member_in(seat_id: str) -> Member | None:
    """Whose seat this is, if its battle is in a campaign."""
    return Member.objects.filter(seats__uid=seat_id).select_related("campaign").first() if seat_id else None


def members_by_seat(battle: Battle) -> dict[str, Member]:
    held = Member.seats.through.objects.filter(seat__battle=battle).select_related("member", "seat")
    return {each.seat.uid: each.member for each in held}


def add(campaign: Campaign, name: str, side: str, brought: str = "") -> Member:
    names = _names(campaign)
    if len(names) >= limits.SEATS:
        raise Refusal("limit", _("A campaign has at most %(limit)s members.", limit=limits.SEATS))
    return campaign.members.create(uid=CHANCE.new_id(), name=seats.free_name(name, names), side=side, brought=brought)


def join(campaign: Campaign, name: str) -> Member:
    """A new member of the party, seated wherever the group is."""
    while True:
        chapter = campaign.current_chapter()
        state = chapter and load(chapter.battle).state  # Loading may wait for a command, so no lock may be held.
        with transaction.atomic():
            campaign.lock()
            if campaign.current_chapter() != chapter:
                continue
            if name.casefold() in map(str.casefold, _names(campaign)):
                reason = _("%(name)s already plays here. If that is you, ask for your seat back below.", name=name)
                raise Refusal("name-taken", reason, "name")
            member = add(campaign, name, PARTY)
            if chapter and state:
                seat_everyone(chapter, state)
            return member


@transaction.atomic
def enrol_seated(chapter: Chapter, state: State) -> None:
    """Makes members of those who have sat down by one of the battle's own links. They keep their seats."""
    chapter.campaign.lock()
    names = {side.id: side.name for side in state.all(Side).values()}
    names |= {side: name for name, side in seated_sides(chapter, state).items()}
    if not chapter.party_side:
        return
    for seat in chapter.battle.seats.filter(members=None, side__in=names):
        add(chapter.campaign, seat.name, names[seat.side]).seats.add(seat)
        Chapter.objects.filter(pk=chapter.pk).update(joined_here=True)


@transaction.atomic
def seat_everyone(chapter: Chapter, state: State, *, moves_seats: bool = True) -> None:
    """Gives each member a seat on their side, if the battle has that side."""
    chapter.campaign.lock()
    battle, sides = chapter.battle, sides_to_take(chapter, state)
    held = {each: seat for seat in battle.seats.prefetch_related("members") for each in seat.members.all()}
    for member in chapter.campaign.members.filter(side__in=sides):
        if member not in held:
            member.seats.add(seats.take_seat(battle, sides[member.side], member.name))
        elif moves_seats and held[member].side != sides[member.side]:
            seats.move_seat(battle, held[member].uid, sides[member.side])


@transaction.atomic
def rename(member: Member, name: str) -> None:
    member.campaign.lock()
    member.name = seats.free_name(name, [each.name for each in member.campaign.members.exclude(pk=member.pk)])
    member.save(update_fields=["name"])
    for seat in _seats_of(member):
        seats.rename_seat(seat.battle, seat.uid, member.name)


@transaction.atomic
def remove(member: Member, *, with_link: bool = False) -> None:
    """Turns a member out. `with_link` replaces the players' link too, by which they could otherwise come back."""
    member.campaign.lock()
    for seat in _seats_of(member):
        seats.remove_seat(seat.battle, seat.uid)
    member.delete()
    if with_link:
        replace_players_link(member.campaign)


@transaction.atomic
def replace_personal_link(member: Member) -> None:
    """Turns out every browser that holds the member's seats."""
    member.campaign.lock()
    member.token = new_token()
    member.save(update_fields=["token"])
    member.requests.all().delete()
    for seat in _seats_of(member):
        seats.replace_personal_link(seat.battle, seat.uid)


@transaction.atomic
def replace_players_link(campaign: Campaign) -> None:
    """Members stay. The sides' links go too, since each of them would make a member."""
    campaign.players_token = new_token()
    campaign.save(update_fields=["players_token"])
    SeatRequest.objects.filter(member__campaign=campaign, is_approved=False).delete()
    for link in _links_of(campaign):
        if link.viewpoint != SPECTATORS:
            seats.replace_link(link.battle, link.viewpoint)


@transaction.atomic
def replace_tv_link(campaign: Campaign) -> None:
    """Turns out every spectator."""
    campaign.tv_token = new_token()
    campaign.save(update_fields=["tv_token"])
    for link in _links_of(campaign):
        if link.viewpoint == SPECTATORS:
            seats.replace_link(link.battle, link.viewpoint)


def notify_tables(campaign: Campaign) -> None:
    """Has the hubs of all its battles read afresh, once the transaction commits."""
    for battle_id in campaign.chapters.values_list("battle__uid", flat=True):
        notify_hubs(battle_id)


def _names(campaign: Campaign) -> list[str]:
    return list(campaign.members.values_list("name", flat=True))


def _seats_of(member: Member) -> list[Seat]:
    return list(member.seats.filter(battle__is_draft=False).select_related("battle"))


def _links_of(campaign: Campaign) -> list[Link]:
    return list(Link.objects.filter(battle__chapter__campaign=campaign).select_related("battle"))
