"""The campaign file: a ZIP of `campaign.json`, a battle file for each battle, and pictures. See docs/battle-file.md."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from tempfile import TemporaryFile
from typing import IO, Annotated, Literal

import msgspec

from skirmish.formats.battle_archive import check_packed_size, checked, open_archive, read_member
from skirmish.formats.battle_file import FileHeader
from skirmish.formats.files import bad_file
from skirmish.formats.records import VERSION as RECORDS_VERSION
from skirmish.formats.records import upgraded
from skirmish.formats.signatures import Kind, kind_of
from skirmish.rules import limits
from skirmish.rules.records.base import Json, NewerData, from_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS, RulesetUnavailable
from skirmish.rules.validation import is_plain, is_valid
from skirmish.rules.words import _

FORMAT = "skirmish-campaign"
VERSION = 1
DOCUMENT = "campaign.json"
NEWER = _("The campaign file was made by a newer Skirmish. Upgrade this one first.")

Name = Annotated[str, msgspec.Meta(max_length=limits.NAME_LENGTH)]
Id = Annotated[str, msgspec.Meta(max_length=limits.ID_LENGTH)]
# Counted from 0, in the file's list of members or of battles.
Place = Annotated[int, msgspec.Meta(ge=0)]


class ListedMember(msgspec.Struct):
    name: Name
    side: Name
    brought: Id = ""


class ListedBattle(msgspec.Struct):
    status: Literal["prepared", "current", "left"]
    party_side: Id
    arrival: Place
    rounds: Place | None
    winner: Name
    struck_off: list[Id] = []


class KeptUnit(msgspec.Struct):
    record: Json
    version: int
    battle: Place | None
    member: Place | None
    side: Name
    fate: Literal["", "escaped", "captured", "scattered", "fallen", "gone", "absent"]
    stays_behind: bool
    sheet_before_rest: Json | None
    is_newcomer: bool = False

    @property
    def unit(self) -> Unit:
        return from_json(upgraded("unit", self.record, self.version), Unit)


class ListedHandout(msgspec.Struct):
    title: Name
    text: Annotated[str, msgspec.Meta(max_length=limits.HANDOUT_LENGTH)]
    picture: str
    is_private: bool
    member: Place | None
    shown_at: Annotated[datetime, msgspec.Meta(tz=True)] | None


class CampaignDocument(FileHeader):
    """The whole of `campaign.json`."""

    name: Name
    ruleset: str
    members: Annotated[list[ListedMember], msgspec.Meta(max_length=limits.SEATS)]
    battles: Annotated[list[ListedBattle], msgspec.Meta(max_length=limits.CAMPAIGN_BATTLES)]
    units: Annotated[list[KeptUnit], msgspec.Meta(max_length=limits.CAMPAIGN_UNITS)]
    handouts: Annotated[list[ListedHandout], msgspec.Meta(max_length=limits.HANDOUTS)]


def is_campaign_file(data: bytes) -> bool:
    return kind_of(data) is Kind.CAMPAIGN


def write_campaign(
    target: IO[bytes], document: CampaignDocument, battles: Iterable[IO[bytes]], pictures: Iterable[tuple[str, bytes]]
) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(DOCUMENT, checked(msgspec.json.encode(document)))
        for place, battle in enumerate(battles):
            with archive.open(_battle_name(place), "w", force_zip64=True) as member:
                shutil.copyfileobj(battle, member)
            check_packed_size(target.tell())
        for name, picture in pictures:
            archive.writestr(f"pictures/{name}", picture)
    check_packed_size(target.tell())


class CampaignReader:
    """An open campaign file, whose `document` is sound. Each battle is checked as it is imported."""

    def __init__(self, file: IO[bytes]) -> None:
        with _refusing():
            self._archive = open_archive(file)
            text = checked(read_member(self._archive, DOCUMENT)).removeprefix(b"\xef\xbb\xbf")
            header = msgspec.json.decode(text, type=FileHeader)
            if header.version > VERSION:
                raise bad_file("newer", NEWER)
            self.document = msgspec.json.decode(text, type=CampaignDocument)
            if any(each.version > RECORDS_VERSION for each in self.document.units):
                raise bad_file("newer", NEWER)
            if not all(_conditions(self.document)):
                raise ValueError

    @contextmanager
    def battle(self, place: int) -> Iterator[IO[bytes]]:
        """Its battle file, unpacked, since that is read in any order."""
        with TemporaryFile() as file:
            with _refusing(), self._archive.open(name := _battle_name(place)) as member:
                check_packed_size(self._archive.getinfo(name).file_size)
                shutil.copyfileobj(member, file)
            yield file

    def picture(self, name: str) -> bytes:
        with _refusing():
            return read_member(self._archive, f"pictures/{name}")


def _battle_name(place: int) -> str:
    return f"battles/{place}.skirmish"


def _conditions(document: CampaignDocument) -> Iterator[bool]:
    side, units = Side(id="party", name=""), [each.unit for each in document.units]
    ruleset = RULESETS[document.ruleset]
    state = State.of(ruleset, [ruleset.fit(Battle(name="", ruleset=ruleset.key)), side])
    yield document.format == FORMAT and is_plain(msgspec.to_builtins(document))
    yield sum(each.status == "current" for each in document.battles) <= 1
    yield len({unit.id for unit in units}) == len(units)
    yield all((each.battle or 0) < len(document.battles) for each in document.units if each.battle is not None)
    owners = [each.member for each in document.units] + [each.member for each in document.handouts]
    yield all(each < len(document.members) for each in owners if each is not None)
    for unit in units:
        yield is_valid(replace(unit, side=side.id, carrier=""), state)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (RulesetUnavailable, NewerData) as error:
        raise bad_file("ruleset-unavailable", error.reason) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError, AttributeError):
        raise bad_file("damaged", _("The campaign file is damaged or cut short.")) from None
