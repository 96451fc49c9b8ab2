"""Which stored pictures battles use, at present or anywhere in their history, and who has been shown them."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import QuerySet

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.models import Battle, Entry
from skirmish.battles.replay import states_back
from skirmish.formats.history import packed_pictures, packed_portraits
from skirmish.pictures import store
from skirmish.rules.visibility.known_state import KnownState


def was_shown(battle: Battle, file: str, *, since: int) -> bool:
    """Whether the map or a floor had this picture at a revision and has since lost it."""
    later = battle.entries.filter(revision__gt=since, changes__icontains=file).exclude(kind=Entry.Kind.SET_UP)
    return any(picture["file"] == file for entry in later for picture in packed_pictures(entry.changes, ("before",)))


def was_portrait_shown(
    battle: Battle, loaded: LoadedBattle, file: str, viewpoints: Collection[str], *, since: int
) -> bool:
    """Whether one of these viewpoints sees this portrait, or saw it at any revision from `since` on."""
    is_in_use = any(unit.portrait == file for unit in loaded.state.units.values())
    if not (is_in_use or battle.entries.filter(changes__icontains=file).exists()):
        return False
    states = states_back(battle, loaded, since)
    return any(KnownState(state, each).sees_portrait(file) for state in states for each in viewpoints)


def files_of(battles: QuerySet[Battle]) -> set[str]:
    """Every picture and portrait that these battles have or once had."""
    files = {picture["file"] for picture in battles.values_list("picture", flat=True) if picture}
    entries = Entry.objects.filter(battle__in=battles, changes__icontains=".webp").values_list("changes", flat=True)
    for changes in entries.iterator():
        files |= {picture["file"] for picture in packed_pictures(changes)}
        files |= {holder[place] for holder, place in packed_portraits(changes)}
    return files


def discard_unused(released: set[str]) -> None:
    """Of the files `released` by a deletion, and any left by a crash, removes those that nothing has any more."""
    in_libraries = User.objects.values_list("library__portrait", flat=True)
    in_rosters = User.objects.values_list("campaigns__units__portrait", flat=True)
    in_handouts = User.objects.values_list("campaigns__handouts__picture", flat=True)
    suspects = (released | store.settled_files()).difference(in_libraries, in_rosters, in_handouts)
    for file in suspects and suspects - files_of(Battle.with_drafts.all()):
        store.discard(file)
