"""A GM's library of units. Nothing in it is overwritten: what is replaced or deleted goes to its bin."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from skirmish.battles.commands import CHANCE
from skirmish.battles.picture_use import discard_unused
from skirmish.formats.records import VERSION, upgraded
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library.models import LibraryUnit
from skirmish.rules import limits
from skirmish.rules.commands.recruits import numbered
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.words import _

KEPT_IN_BIN = limits.UNITS


def owned_by(owner: User, ruleset: str) -> QuerySet[LibraryUnit]:
    return owner.library.filter(ruleset=ruleset, deleted_at=None).order_by("name")


def binned(owner: User, ruleset: str) -> QuerySet[LibraryUnit]:
    return owner.library.filter(ruleset=ruleset).exclude(deleted_at=None).order_by("-deleted_at", "name")


def listed(unit: LibraryUnit) -> ListedUnit:
    """Its name and up-to-date sheet. Upgraders work on whole records, so the sheet goes through them in one."""
    record = to_json(Unit(id=unit.uid, name=unit.name, side="", col=0, row=0, sheet=unit.sheet))
    sheet = upgraded("unit", record, unit.version)["sheet"]
    return ListedUnit(unit.name, sheet, unit.portrait, unit.emblem, unit.size)


@transaction.atomic
def add(owner: User, ruleset: str, units: Sequence[ListedUnit], *, instead_of: LibraryUnit | None = None) -> None:
    """Adds all of these units or none. Each takes the place of any unit with its name, and a face or size it lacks.

    The one that comes `instead_of` another takes over its id, so that links to it and forms that name it hold.
    """
    User.objects.select_for_update().get(pk=owner.pk)
    uids = [instead_of.uid] if instead_of else [CHANCE.new_id() for _unit in units]
    if instead_of:
        owner.library.filter(uid=instead_of.uid).update(uid=CHANCE.new_id(), deleted_at=timezone.now())
    namesakes = owned_by(owner, ruleset).filter(name__in=[unit.name for unit in units])
    replaced = {} if instead_of else {each.name: each for each in namesakes}
    units = [_filled_in(unit, replaced.get(unit.name)) for unit in units]
    namesakes.update(deleted_at=timezone.now())
    if owned_by(owner, ruleset).count() + len(units) > limits.UNITS:
        raise Refusal("limit", _("A library holds at most %(limit)s units of one ruleset.", limit=limits.UNITS))
    LibraryUnit.objects.bulk_create(
        LibraryUnit(uid=uid, owner=owner, ruleset=ruleset, version=VERSION, **vars(each))
        for uid, each in zip(uids, units, strict=True)
    )
    LibraryUnit.objects.filter(pk__in=[each.pk for each in binned(owner, ruleset).only("pk")[KEPT_IN_BIN:]]).delete()


def _filled_in(unit: ListedUnit, namesake: LibraryUnit | None) -> ListedUnit:
    old = namesake or LibraryUnit()
    return replace(
        unit, portrait=unit.portrait or old.portrait, emblem=unit.emblem or old.emblem, size=unit.size or old.size
    )


def set_portrait(unit: LibraryUnit, file: str) -> None:
    add(unit.owner, unit.ruleset, [replace(listed(unit), portrait=file)], instead_of=unit)


def delete(unit: LibraryUnit) -> None:
    LibraryUnit.objects.filter(pk=unit.pk, deleted_at=None).update(deleted_at=timezone.now())


@transaction.atomic
def restore(unit: LibraryUnit) -> None:
    """Takes a unit out of the bin, under the id it had there. One that is not in the bin is left alone."""
    if binned(unit.owner, unit.ruleset).filter(pk=unit.pk).delete()[0]:
        add(unit.owner, unit.ruleset, [listed(unit)], instead_of=unit)


def empty_bin(owner: User, ruleset: str, until: datetime) -> None:
    """Deletes for good what had been put there by that time, with the portraits that nothing else has."""
    doomed = binned(owner, ruleset).filter(deleted_at__lte=until)
    portraits = {unit.portrait for unit in doomed if unit.portrait}
    doomed.delete()
    discard_unused(portraits)


def from_battle(state: State, unit_ids: Collection[str], *, keep_wounds: bool) -> list[ListedUnit]:
    """A battle's units as a library or a roster holds them. With their wounds, those wiped out are left out."""
    roster, kept = state.ruleset.roster, dict[str, ListedUnit]()
    for unit in sorted(state.units.values(), key=lambda unit: (unit.name, unit.id)):
        sheet = roster.sheet(unit.sheet)
        if unit.id in unit_ids and (roster.is_manned(sheet) or not keep_wounds):
            name = next(each for each in numbered(unit.name) if each not in kept)
            sheet = roster.rested(sheet) if keep_wounds else roster.healed(sheet)
            kept[name] = ListedUnit(name, to_json(sheet), unit.portrait, unit.emblem, unit.size)
    if not kept:
        raise Refusal("no-units", _("Tick at least one unit that has someone left in it."))
    return list(kept.values())
