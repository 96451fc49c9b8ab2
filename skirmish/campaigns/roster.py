"""A campaign's heroes and squads: copied out of the battle that they are in, and sent into it by commands."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db import transaction

from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE, perform
from skirmish.battles.models import Battle, Entry
from skirmish.battles.picture_use import discard_unused
from skirmish.campaigns.members import members_by_seat
from skirmish.campaigns.models import ABSENT, GONE, PARTY, Campaign, Chapter, Member, RosterUnit
from skirmish.campaigns.sides import seated_sides
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.rules import limits
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.travellers import ALREADY_TAKEN, BringParty, HandOver
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import to_json
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import _

COPIED = (
    "chapter", "member", "side", "fate", "stays_behind", "name", "portrait", "version", "record", "sheet_before_rest"
)  # fmt: skip


def as_it_stands(campaign: Campaign, chapter: Chapter | None = None) -> list[RosterUnit]:
    """The roster by name, with its units in one battle as they are there now. Nothing is saved.

    That battle is by default the one that the group is in. Others on the players' sides there count as newcomers.
    """
    entries = {each.uid: each for each in campaign.units.select_related("member", "chapter__battle")}
    if chapter := chapter or campaign.chapters.filter(status=Chapter.Status.CURRENT).first():
        _read_battle(chapter, entries)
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
        each.copy_from(_healed(campaign, each.unit))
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
    seats = {member.pk: seat for seat, member in members_by_seat(chapter.battle).items()}
    sent = [each for each in entries if each.side in sides]
    units = tuple(replace(each.unit, side=sides[each.side], seat=seats.get(each.member_id or 0, "")) for each in sent)
    leaving = tuple(each for each in absent if each in state.units)
    if units or leaving:
        give_command(chapter.battle, BringParty(units=units, absent=leaving))
    for each in sent:
        each.chapter, each.fate, each.stays_behind, each.sheet_before_rest = chapter, "", False, None


def add(campaign: Campaign, listed: ListedUnit, member: Member | None = None) -> None:
    """A new hero or squad, which joins the group at once."""
    if campaign.units.count() >= limits.CAMPAIGN_UNITS:
        raise _full()
    entry = RosterUnit(campaign=campaign, member=member, side=member.side if member else PARTY)
    entry.copy_from(Unit(id=CHANCE.new_id(), side="", col=0, row=0, **vars(replace(listed, size=listed.size or 1))))
    call_up(entry)


def call_up(entry: RosterUnit) -> None:
    """Has a unit travel with the group, wherever it had been left."""
    is_here = entry.is_at_table and not entry.fate
    entry.fate, entry.stays_behind = "", False
    if not is_here and (chapter := entry.campaign.current_chapter()):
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


def take(entry: RosterUnit, member: Member) -> None:
    """A player's own choice, which cannot be someone else's unit."""
    if entry.member not in (None, member):
        raise Refusal("taken", ALREADY_TAKEN)
    hand_over(entry, member)


def require_no_hero(member: Member) -> None:
    """A new hero joins the battle at once, so a player could otherwise call in an army."""
    if any(each.member == member and each.travels for each in as_it_stands(member.campaign)):
        raise Refusal("has-hero", _("You already have a hero. Ask the GM to add another."))


def strike_off(entry: RosterUnit) -> None:
    """Forgets a unit. Its battles keep it, so one that is at the table would only be read again."""
    if entry.is_at_table:
        raise Refusal(
            "at-table", _("%(name)s is in the battle that the group is in. Remove it there.", name=entry.name)
        )
    RosterUnit.objects.filter(pk=entry.pk).delete()
    discard_unused({entry.portrait} - {""})


def give_command(battle: Battle, command: Command) -> None:
    """Carries out a command of the campaign's own in the GM's name. No transaction may be open."""
    battle.refresh_from_db()
    perform(battle, THE_GM, {"key": CHANCE.new_id(), "revision": str(battle.revision)}, command)
    battle.refresh_from_db()


def _read_battle(chapter: Chapter, entries: dict[str, RosterUnit]) -> None:
    state, members = load(chapter.battle).state, members_by_seat(chapter.battle)
    sides = {side: name for name, side in seated_sides(chapter, state).items()}
    theirs = {unit.id: unit for unit in state.units.values() if unit.side in sides}
    for unit in theirs.values():
        if unit.id not in entries and (unit.seat or not unit.hidden):
            entries[unit.id] = RosterUnit(campaign=chapter.campaign, uid=unit.id, chapter=chapter)
    for entry in (each for each in entries.values() if each.chapter_id == chapter.pk):
        if found := theirs.get(entry.uid):
            _copy(entry, found)
            entry.chapter, entry.side = chapter, sides[found.side]
            # A seat that this server does not know came in a file, which has also said whose the unit is.
            entry.member = members.get(found.seat, entry.member if found.seat else None)
        else:
            entry.fate = ABSENT if _is_arrival_undone(chapter) else GONE


def _is_arrival_undone(chapter: Chapter) -> bool:
    steps_back = chapter.battle.entries.filter(revision__gt=chapter.arrival, target__lte=chapter.arrival)
    latest = steps_back.order_by("revision").values_list("kind", "target").last()
    return bool(latest and (latest[0] == Entry.Kind.UNDO or (latest[1] or 0) < chapter.arrival))


def _copy(entry: RosterUnit, unit: Unit) -> None:
    sheets = RULESETS[entry.campaign.ruleset].roster
    was, now = entry.sheet_before_rest and sheets.sheet(entry.sheet_before_rest), sheets.sheet(unit.sheet)
    if was and sheets.is_manned(now) and sheets.rested(was) == sheets.rested(now):
        unit = _healed(entry.campaign, unit)
    else:
        entry.sheet_before_rest = None
    entry.copy_from(unit if sheets.is_manned(sheets.sheet(unit.sheet)) else replace(unit, fate="fallen"))


def _healed(campaign: Campaign, unit: Unit) -> Unit:
    sheets = RULESETS[campaign.ruleset].roster
    return replace(unit, sheet=to_json(sheets.healed(sheets.sheet(unit.sheet))))


def _copied(entry: RosterUnit) -> dict[str, object]:
    return {name: getattr(entry, name) for name in COPIED}


def _full() -> Refusal:
    return Refusal(
        "limit", _("A roster holds at most %(limit)s units. Remove some first.", limit=limits.CAMPAIGN_UNITS)
    )
