"""Exporting a campaign as a file, and importing one. A file holds no link, so an imported campaign has new ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from skirmish.battles import seats
from skirmish.battles.battle_files import export_to, import_from, stored_picture
from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE
from skirmish.battles.drafts import erase
from skirmish.battles.models import Battle
from skirmish.battles.picture_use import files_of
from skirmish.campaigns import collection, members, roster
from skirmish.campaigns.models import Campaign, Chapter, Member, RosterUnit
from skirmish.formats.campaign_file import (
    FORMAT,
    VERSION,
    CampaignDocument,
    CampaignReader,
    KeptUnit,
    ListedBattle,
    ListedHandout,
    ListedMember,
    write_campaign,
)
from skirmish.formats.progress import Progress, unwatched
from skirmish.pictures import store
from skirmish.rules.commands.recruits import numbered

KEPT_AS_IS = ("side", "fate", "stays_behind", "sheet_before_rest", "is_newcomer")


def export_campaign(file: IO[bytes], campaign: Campaign, progress: Progress = unwatched) -> None:
    chapters, entries = list(campaign.listed_chapters()), roster.as_it_stands(campaign)
    document = _document(campaign, chapters, entries)
    names = {each.portrait for each in entries} | {each.picture for each in document.handouts}
    pictures = ((name, stored_picture(name)) for name in sorted(names - {""}))
    write_campaign(file, document, _battle_files(chapters, progress), pictures)


def _document(campaign: Campaign, chapters: Sequence[Any], entries: Sequence[RosterUnit]) -> CampaignDocument:
    players = list(campaign.members.all())
    member_at, battle_at = ({each.pk: place for place, each in enumerate(rows)} for rows in (players, chapters))
    return CampaignDocument(
        FORMAT,
        VERSION,
        campaign.name,
        campaign.ruleset,
        members=[ListedMember(each.name, each.side, each.brought) for each in players],
        battles=[msgspec.convert(each, ListedBattle, from_attributes=True) for each in chapters],
        units=[_kept(each, battle_at.get(each.chapter_id), member_at.get(each.member_id)) for each in entries],
        handouts=[
            ListedHandout(
                each.title, each.text, each.picture, each.is_private, member_at.get(each.member_id), each.shown_at
            )
            for each in campaign.handouts.reverse()
        ],
    )


def _kept(entry: Any, battle: int | None, member: int | None) -> KeptUnit:
    return KeptUnit(entry.record, entry.version, battle, member, **{name: getattr(entry, name) for name in KEPT_AS_IS})


def _battle_files(chapters: Sequence[Chapter], progress: Progress) -> Iterator[IO[bytes]]:
    for place, chapter in enumerate(chapters):
        with TemporaryFile() as file:
            export_to(file, chapter.battle, partial(_report_part, progress, place, len(chapters)))
            file.seek(0)
            yield file


def _report_part(progress: Progress, place: int, count: int, share: float) -> None:
    progress((place + share) / count)


def import_campaign(owner: User, file: IO[bytes], progress: Progress = unwatched) -> Campaign:
    """Stores all of it or nothing, numbered if its name is taken."""
    reader = CampaignReader(file)
    document, battles = reader.document, list[Battle]()
    with ExitStack() as undoing:

        def stored(name: str, *, as_portrait: bool = False) -> str:
            picture = store.re_encode(reader.picture(name), as_portrait=as_portrait) if name else None
            return undoing.enter_context(store.storing(picture))

        portraits = [stored(each.unit.portrait, as_portrait=True) for each in document.units]
        pictures = [stored(each.picture) for each in document.handouts]
        for place in range(len(document.battles)):
            with reader.battle(place) as battle_file:
                report = partial(_report_part, progress, place, len(document.battles))
                battles.append(import_from(owner, battle_file, report))
            undoing.push(_on_failure(partial(_erase, battles[-1])))
        campaign = _store(owner, document, battles, portraits, pictures)
    if chapter := campaign.current_chapter():
        _take_seats(chapter)
    return campaign


def _erase(battle: Battle) -> None:
    pictures = files_of(Battle.objects.filter(pk=battle.pk))
    erase(battle)
    for file in pictures:
        store.discard(file)


def _on_failure(undo: Callable[[], None]) -> Callable[..., None]:
    return lambda kind, *_details: undo() if kind else None


@transaction.atomic
def _store(
    owner: User, document: CampaignDocument, battles: list[Battle], portraits: list[str], pictures: list[str]
) -> Campaign:
    taken = set(owner.campaigns.values_list("name", flat=True))
    name = next(each for each in numbered(document.name) if each not in taken)
    campaign, chapters = collection.start(owner, name, document.ruleset), dict[int | None, Chapter]()
    players: dict[int | None, Member] = {
        place: members.add(campaign, each.name, each.side, each.brought) for place, each in enumerate(document.members)
    }
    for place, (listed, battle) in enumerate(zip(document.battles, battles, strict=True)):
        collection.require_room(campaign, battle.ruleset)
        chapters[place] = campaign.chapters.create(battle=battle, **msgspec.structs.asdict(listed))
        seats.pause(battle, paused=chapters[place].is_left)
    for kept, portrait in zip(document.units, portraits, strict=True):
        entry = RosterUnit(campaign=campaign, chapter=chapters.get(kept.battle), member=players.get(kept.member))
        entry.copy_from(replace(kept.unit, portrait=portrait))
        for field in KEPT_AS_IS:
            setattr(entry, field, getattr(kept, field))
        entry.save()
    for handout, picture in zip(document.handouts, pictures, strict=True):
        campaign.handouts.create(
            uid=CHANCE.new_id(),
            title=handout.title,
            text=handout.text,
            picture=picture,
            is_private=handout.is_private,
            member=players.get(handout.member),
            shown_at=handout.shown_at,
        )
    return campaign


def _take_seats(chapter: Chapter) -> None:
    """Seats everyone anew in every battle that the group has been to, and ties their units to the new seats."""
    for each in chapter.campaign.listed_chapters().exclude(status=Chapter.Status.PREPARED):
        members.seat_everyone(each, load(each.battle).state)
    roster.give_to_their_players(chapter, roster.as_it_stands(chapter.campaign))
