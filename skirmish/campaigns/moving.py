"""Bringing the group to a battle: its members, their open pages and the party."""

from collections.abc import Sequence

from django.db import transaction

from skirmish.battles import seats
from skirmish.battles.cache import load
from skirmish.campaigns import members, roster
from skirmish.campaigns.models import PARTY, Chapter, RosterUnit
from skirmish.campaigns.sides import likeliest_side, party_name, sides_to_take
from skirmish.rules.commands.sides import AddSide, EditSide
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Side
from skirmish.rules.words import _


def bring_everyone(chapter: Chapter, side: str = "") -> None:
    """Moves the group, to play `side` there. The battle that it leaves is recorded and paused.

    If it is there already it changes sides, and those who joined it on the former side stay on that.

    Commands cannot share a transaction, so nobody moves until the last step, and each before it is safe to repeat.
    """
    campaign, former_side = chapter.campaign, chapter.party_side if chapter.is_current else ""
    if chapter.is_current and side in ("", former_side):
        return
    if earlier := campaign.current_chapter():
        members.enrol_seated(earlier, load(earlier.battle).state)
        roster.record(earlier)
    _choose_sides(chapter, side)
    members.enrol_seated(chapter, state := load(chapter.battle).state)
    members.seat_everyone(chapter, state, moves_seats=False)

    entries = roster.as_it_stands(campaign)
    newcomers = (each for each in entries if each.is_newcomer and each.chapter == chapter and each.side == PARTY)
    strangers = {each.uid for each in newcomers} if former_side else set()
    entries = [each for each in entries if each.uid not in strangers]
    _send_party(chapter, entries)
    chapter.arrival = chapter.battle.revision

    with transaction.atomic():
        campaign.lock()
        for left in campaign.chapters.filter(status=Chapter.Status.CURRENT).exclude(pk=chapter.pk):
            left.status = Chapter.Status.LEFT
            left.save(update_fields=["status"])
            seats.pause(left.battle, paused=True)
        if chapter.is_left:
            seats.pause(chapter.battle, paused=False)
        chapter.status = Chapter.Status.CURRENT
        chapter.save(update_fields=["status", "party_side", "arrival"])
        members.seat_everyone(chapter, state)  # Someone may have joined meanwhile.
        campaign.units.filter(uid__in=strangers).delete()
        roster.save(entries)
        members.notify_tables(campaign)
    roster.save(roster.as_it_stands(campaign))
    if former_side in state.all(Side) and not chapter.battle.seats.filter(side=former_side).exists():
        roster.give_command(chapter.battle, EditSide(side=former_side, run_by_players=False))


def _send_party(chapter: Chapter, entries: Sequence[RosterUnit]) -> None:
    """Brings those who travel, and clears the map of those whose story has gone on elsewhere."""
    waiting = [each for each in entries if not each.travels and each.chapter == chapter]
    roster.give_to_their_players(chapter, waiting)
    elsewhere = [each.uid for each in entries if not each.travels and each.chapter != chapter]
    elsewhere += (unit.id for unit in load(chapter.battle).state.fielded if unit.id in chapter.struck_off)
    roster.send(chapter, [each for each in entries if each.travels], elsewhere)


def _choose_sides(chapter: Chapter, wanted: str) -> None:
    """Settles the party's side, and adds any that its opponents lack. Those are then run by players.

    Those with nobody seated go to the GM, so that the TV follows the party. On a return they stay as the GM had them.
    """
    battle, state = chapter.battle, load(chapter.battle).state
    if wanted and wanted not in state.all(Side):
        raise Refusal("unknown-side", _("That side is no longer in the battle. Choose another."))
    chapter.party_side = wanted or likeliest_side(chapter, party_name(chapter.campaign)).uid
    needed = set(chapter.campaign.members.values_list("side", flat=True))
    for name in sorted(needed - sides_to_take(chapter, state).keys()):
        if name.casefold() == state.all(Side)[chapter.party_side].name.casefold():
            raise Refusal("side-taken", _("The party's opponents play “%(side)s”. Choose another side.", side=name))
        roster.give_command(battle, AddSide(name=name))
    state = load(battle).state
    taken = {*sides_to_take(chapter, state).values(), *battle.seats.values_list("side", flat=True)}
    for side in sorted(state.sides, key=lambda each: each.id not in taken):
        is_played = side.id in taken or (chapter.is_left and side.run_by_players)
        if side.run_by_players != is_played:
            roster.give_command(battle, EditSide(side=side.id, run_by_players=is_played))
