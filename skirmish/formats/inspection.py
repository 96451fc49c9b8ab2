"""What an import would read from a file, whose kind is found from its content."""

from collections.abc import Callable
from typing import NamedTuple

from skirmish.formats.files import bad_file, read_json
from skirmish.formats.maps.kinds import MAPS, describe_map, is_map
from skirmish.formats.rosters.reader import describe_roster
from skirmish.formats.signatures import Kind, kind_of
from skirmish.rules.records.base import Json
from skirmish.rules.words import Listing, Phrase, _
from skirmish.rulesets.gurps.gcs.files import GCS, describe_character, refuse_xml_sheet
from skirmish.rulesets.gurps.gcs.sheet import is_gcs


class FileKind(NamedTuple):
    name: Phrase
    recognises: Callable[[Json], bool]
    describe: Callable[[Json], Json]


FILE_KINDS: tuple[FileKind, ...] = (FileKind(MAPS, is_map, describe_map), FileKind(GCS, is_gcs, describe_character))
WANTED = _("Only a map in JSON, a GCS character or a roster can be inspected.")


def inspect(data: bytes) -> Json:
    if kind_of(data) in (Kind.TABLE, Kind.WORKBOOK):
        return describe_roster(data)
    refuse_xml_sheet(data)
    document = read_json(data, WANTED)
    for kind in FILE_KINDS:
        if kind.recognises(document):
            return kind.describe(document)
    known = Listing(tuple(kind.name for kind in FILE_KINDS))
    raise bad_file("unknown-format", _("This JSON is none of the kinds that can be read: %(known)s.", known=known))
