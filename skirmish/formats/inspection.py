"""What an import would read from a file, whose kind is found from its content."""

from skirmish.formats.files import bad_file, read_json
from skirmish.formats.maps.kinds import MAPS, describe_map, is_map
from skirmish.formats.rosters.reader import describe_roster
from skirmish.formats.signatures import Kind, kind_of
from skirmish.rules.records.base import Json
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import Listing, _


def inspect(data: bytes) -> Json:
    if kind_of(data) in (Kind.TABLE, Kind.WORKBOOK):
        return describe_roster(data)
    readers = RULESETS.file_readers()
    for reader in readers:
        reader.refuse_outdated(data)
    names = [reader.name for reader in readers]
    wanted = _("Only %(kinds)s or a roster can be inspected.", kinds=Listing((_("a map in JSON"), *names)))
    document = read_json(data, wanted)
    if is_map(document):
        return describe_map(document)
    for reader in readers:
        if reader.recognises(document):
            return reader.describe(document)
    known = Listing((MAPS, *names))
    raise bad_file("unknown-format", _("This JSON is none of the kinds that can be read: %(known)s.", known=known))
