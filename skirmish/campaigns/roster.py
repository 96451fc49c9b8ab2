"""A campaign's heroes and squads: copied out of the battle that they are in, and sent into it by commands."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db import transaction

from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE, perform
from skirmish.battles.models import Battle
from skirmish.battles.picture_use import discard_unused
from skirmish.campaigns.members import members_by_seat
from skirmish.campaigns.models import PARTY, Campaign, Chapter, Member, RosterUnit
from skirmish.campaigns.reading import healed, read_battle
from skirmish.campaigns.sides import seated_sides
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.rules import limits
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.travellers import ALREADY_TAKEN, BringParty, HandOver
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.words import _

COPIED = (
    "chapter", "member", "side", "fate", "stays_behind", "is_newcomer", "name", "portrait", "version", "record",
    "sheet_before_rest",
)  # fmt: skip


def as_it_stands(campaign: Campaign, chapter: Chapter | None = None) -> list[RosterUnit]:
    """The roster by name, with its units in one battle as they are there now. Nothing is saved.

    That battle is by default the one that the group is in. Others on the players' sides there count as newcomers.
    """
    entries = {each.uid: each for each in campaign.units.select_related("member", "chapter__battle")}
    if chapter := chapter or campaign.chapters.filter(status=Chapter.Status.CURRENT).first():
        read_battle(chapter, entries)
    return sorted(entries.values(), key=lambda each: (each.name, each.uid))


def record(chapter: Chapter) -> None:
    """Saves a battle's result and its units. It copies and never adds up, so it may be repeated, as after an undo."""
    state, entries = load(chapter.battle).state, as_it_stands(chapter.campaign, chapter)
    winner = state.all(Side).get(state.turn.winner)
    chapter.rounds, chapter.winner = (state.turn.round if state.turn.phase == "over" else None), ""
    if winner and state.turn.phase == "over":
        chapter.winner = winner.name
    with transaction.atomic():
        save(entries)
        chapter.save(update_fields=["rounds", "winner"])


def rest(campaign: Campaign) -> None:
    """Heals all who travel with the group. Unless its battle is over, that is a step in the battle's history."""
    chapter = campaign.current_chapter()
    phase = load(chapter.battle).state.turn.phase if chapter else "over"
    if phase == "play":
        raise Refusal("in-play", _("The party cannot rest in the middle of a fight."))
    resting = [each for each in as_it_stands(campaign) if each.travels]
    for each in resting:
        each.sheet_before_rest = each.sheet_before_rest or each.unit.sheet
        each.copy_from(healed(campaign, each.unit))
    if chapter and phase != "over":
        send(chapter, resting)
    save(resting)


def save(entries: Collection[RosterUnit]) -> None:
    if len(entries) > limits.CAMPAIGN_UNITS:
        raise _full()
    rows = [RosterUnit(campaign_id=each.campaign_id, uid=each.uid, **_copied(each)) for each in entries]
    RosterUnit.objects.bulk_create(rows, update_conflicts=True, unique_fields=("campaign", "uid"), update_fields=COPIED)


def send(chapter: Chapter, entries: Collection[RosterUnit], absent: Iterable[str] = ()) -> None:
    """Puts these units into a battle as the roster has them, in one step of its history. The caller saves them.

    One that is there already keeps its place. The `absent` ids are taken off the map.
    """
    state = load(chapter.battle).state
    sides = seated_sides(chapter, state)
    seats = _seats_by_member(chapter)
    sent = [each for each in entries if each.side in sides]
    units = tuple(replace(each.unit, side=sides[each.side], seat=seats.get(each.member_id, "")) for each in sent)
    leaving = tuple(each for each in absent if each in state.units)
    if units or leaving:
        give_command(chapter.battle, BringParty(units=units, absent=leaving))
    for each in sent:
        each.is_newcomer &= each.chapter == chapter
        each.chapter, each.fate, each.stays_behind, each.sheet_before_rest = chapter, "", False, None


def add(campaign: Campaign, listed: ListedUnit, member: Member | None = None) -> None:
    """A new hero or squad, which joins the group at once."""
    if campaign.units.count() >= limits.CAMPAIGN_UNITS:
        raise _full()
    entry = RosterUnit(campaign=campaign, member=member, side=member.side if member else PARTY)
    entry.copy_from(Unit(id=CHANCE.new_id(), side="", col=0, row=0, **vars(replace(listed, size=listed.size or 1))))
    call_up(entry)
    if member:
        Member.objects.filter(pk=member.pk).update(brought=entry.uid)


def call_up(entry: RosterUnit) -> None:
    """Has a unit travel with the group, wherever it had been left."""
    is_here, chapter = entry.is_at_table and not entry.fate, entry.campaign.current_chapter()
    if chapter and entry.side != PARTY and entry.side not in seated_sides(chapter, load(chapter.battle).state):
        raise Refusal("no-side", _("Nobody plays “%(side)s” now. Invite a player to that side first.", side=entry.side))
    if entry.chapter and entry.chapter.is_left:
        read_battle(entry.chapter, {entry.uid: entry})
    if entry.fate == "fallen":
        raise Refusal("fallen", _("%(name)s has fallen.", name=entry.name))
    entry.fate, entry.stays_behind = "", False
    if chapter and not is_here:
        send(chapter, [entry])
    save([entry])


def leave_behind(entry: RosterUnit) -> None:
    """It stays where it is when the group moves on."""
    entry.stays_behind = True
    save([entry])


def hand_over(entry: RosterUnit, member: Member | None) -> None:
    """Says who plays a unit. It is refused if someone else has taken it since the entry was read."""
    if member and member.side != entry.side:
        raise Refusal("other-side", _("%(name)s plays for another side.", name=member.name))
    if (chapter := entry.chapter) and entry.is_at_table:
        seat = member.seats.filter(battle=chapter.battle).first() if member else None
        give_command(
            chapter.battle, HandOver(unit=entry.uid, seat=seat.uid if seat else "", instead_of=entry.unit.seat)
        )
        save(as_it_stands(entry.campaign))
    elif not RosterUnit.objects.filter(pk=entry.pk, member=entry.member).update(member=member):
        raise Refusal("taken", ALREADY_TAKEN)


def give_to_their_players(chapter: Chapter, entries: Iterable[RosterUnit]) -> None:
    """Ties units to the seats of whoever plays them now, which may have changed while the group was away."""
    units, seats = load(chapter.battle).state.units, _seats_by_member(chapter)
    for entry in entries:
        unit, seat = units.get(entry.uid), seats.get(entry.member_id, "")
        if unit and entry.chapter == chapter and unit.seat != seat:
            give_command(chapter.battle, HandOver(unit=unit.id, seat=seat, instead_of=unit.seat))


def take(entry: RosterUnit, member: Member) -> None:
    """A player's own choice, which cannot be someone else's unit."""
    if entry.member not in (None, member):
        raise Refusal("taken", ALREADY_TAKEN)
    hand_over(entry, member)


def require_no_hero(member: Member) -> None:
    """A new hero joins the battle at once, so a player could otherwise call in an army."""
    living = [each for each in as_it_stands(member.campaign) if each.travels]
    if any(each.member == member for each in living):
        raise Refusal("has-hero", _("You already have a hero. Ask the GM to add another."))
    if any(each.uid == member.brought and not each.member for each in living):
        raise Refusal("has-hero", _("The hero you brought is still with the party. Ask the GM to remove it."))


def strike_off(entry: RosterUnit) -> None:
    """Forgets a unit. Its battles keep it, so one that is at the table would only be read again."""
    if entry.is_at_table:
        raise Refusal(
            "at-table", _("%(name)s is in the battle that the group is in. Remove it there.", name=entry.name)
        )
    with transaction.atomic():
        entry.campaign.lock()
        for chapter in entry.campaign.chapters.filter(battle__units__uid=entry.uid):
            # One that still lives is part of the battle that it was left in, and may be met there again.
            if entry.fate or chapter != entry.chapter:
                chapter.struck_off.append(entry.uid)
                chapter.save(update_fields=["struck_off"])
        RosterUnit.objects.filter(pk=entry.pk).delete()
    discard_unused({entry.portrait} - {""})


def give_command(battle: Battle, command: Command) -> None:
    """Carries out a command of the campaign's own in the GM's name. No transaction may be open."""
    battle.refresh_from_db()
    perform(battle, THE_GM, {"key": CHANCE.new_id(), "revision": str(battle.revision)}, command)
    battle.refresh_from_db()


def _seats_by_member(chapter: Chapter) -> dict[int | None, str]:
    return {member.pk: seat for seat, member in members_by_seat(chapter.battle).items()}


def _copied(entry: RosterUnit) -> dict[str, object]:
    return {name: getattr(entry, name) for name in COPIED}


def _full() -> Refusal:
    return Refusal(
        "limit", _("A roster holds at most %(limit)s units. Remove some first.", limit=limits.CAMPAIGN_UNITS)
    )
