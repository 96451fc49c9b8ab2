"""Which stored pictures battles use, at present or anywhere in their history."""

from django.db.models import QuerySet

from skirmish.battles.models import Battle, Entry
from skirmish.formats.records import settings_in
from skirmish.pictures import store


def was_shown(battle: Battle, file: str, *, since: int) -> bool:
    """Whether the battle had this picture at a revision and has since lost it."""
    later = battle.entries.filter(revision__gt=since, changes__icontains=file).exclude(kind=Entry.Kind.SET_UP)
    before = (next(settings_in(entry.changes, entry.version), None) for entry in later)
    return any(each and each.picture and each.picture.file == file for each in before)


def files_of(battles: QuerySet[Battle]) -> set[str]:
    """Every picture that these battles have or once had."""
    files = {picture["file"] for picture in battles.values_list("picture", flat=True) if picture}
    entries = Entry.objects.filter(battle__in=battles, changes__icontains=".webp").values_list("changes", "version")
    for entry in entries.iterator():
        files |= {each.picture.file for each in settings_in(*entry) if each.picture}
    return files


def discard_unused(released: set[str]) -> None:
    """Of the files that deleted battles have `released`, and any left by a crash, removes those that no battle has."""
    suspects = released | store.settled_files()
    for file in suspects and suspects - files_of(Battle.with_drafts.all()):
        store.discard(file)
