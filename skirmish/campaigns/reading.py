"""What a battle has to say of the roster's units in it."""

from dataclasses import replace

from skirmish.battles.cache import load
from skirmish.battles.models import Entry
from skirmish.battles.replay import state_at
from skirmish.campaigns.members import members_by_seat
from skirmish.campaigns.models import ABSENT, GONE, Campaign, Chapter, RosterUnit
from skirmish.campaigns.sides import seated_sides
from skirmish.rules.records.base import to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.registry import RULESETS


def read_battle(chapter: Chapter, entries: dict[str, RosterUnit]) -> None:
    """Brings the entries of its units up to date, and adds any newcomers. Nothing is saved."""
    state, members = load(chapter.battle).state, members_by_seat(chapter.battle)
    sides = {side: name for name, side in seated_sides(chapter, state).items()}
    is_undone = _is_arrival_undone(chapter)
    units = {**state.units, **_as_they_came_back(chapter)} if is_undone else state.units
    theirs = {unit.id: unit for unit in units.values() if unit.side in sides}
    for unit in theirs.values():
        if unit.id not in entries and unit.id not in chapter.struck_off and (unit.seat or not unit.hidden):
            entries[unit.id] = RosterUnit(campaign=chapter.campaign, uid=unit.id, chapter=chapter, is_newcomer=True)
    for entry in (each for each in entries.values() if each.chapter_id == chapter.pk):
        if found := theirs.get(entry.uid):
            _copy(entry, found)
            entry.chapter, entry.side = chapter, sides[found.side]
            if chapter.is_current:
                # A seat that this server does not know came in a file, which has also said whose the unit is.
                entry.member = members.get(found.seat, entry.member if found.seat else None)
        else:
            entry.fate = ABSENT if is_undone else GONE


def healed(campaign: Campaign, unit: Unit) -> Unit:
    sheets = RULESETS[campaign.ruleset].roster
    return replace(unit, sheet=to_json(sheets.healed(sheets.sheet(unit.sheet))))


def _is_arrival_undone(chapter: Chapter) -> bool:
    steps_back = chapter.battle.entries.filter(revision__gt=chapter.arrival, target__lte=chapter.arrival)
    latest = steps_back.order_by("revision").values_list("kind", "target").last()
    return bool(latest and (latest[0] == Entry.Kind.UNDO or (latest[1] or 0) < chapter.arrival))


def _as_they_came_back(chapter: Chapter) -> dict[str, Unit]:
    """Undoing a return shows units as they were on their last visit, which is no news until they change."""
    loaded = load(chapter.battle)
    old, came = (state_at(chapter.battle, loaded, each).units for each in (chapter.arrival - 1, chapter.arrival))
    unchanged = (unit for unit in loaded.state.units.values() if unit.id in old and unit.sheet == old[unit.id].sheet)
    return {unit.id: replace(unit, sheet=came[unit.id].sheet) for unit in unchanged if unit.id in came}


def _copy(entry: RosterUnit, unit: Unit) -> None:
    sheets = RULESETS[entry.campaign.ruleset].roster
    was, now = entry.sheet_before_rest and sheets.sheet(entry.sheet_before_rest), sheets.sheet(unit.sheet)
    if was and sheets.is_manned(now) and sheets.rested(was) == sheets.rested(now):
        unit = healed(entry.campaign, unit)
    else:
        entry.sheet_before_rest = None
    entry.copy_from(unit if sheets.is_manned(sheets.sheet(unit.sheet)) else replace(unit, fate="fallen"))
