"""The kinds of map file, told apart by their content."""

from skirmish.formats.files import bad_file
from skirmish.formats.maps.dungeon import Dungeon
from skirmish.formats.maps.dwelling import Dwelling
from skirmish.formats.maps.foundry import FoundryScene
from skirmish.formats.maps.source import MapSource
from skirmish.formats.maps.town import Town
from skirmish.formats.maps.uvtt import UniversalVtt
from skirmish.rules.records.base import Json
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import _

MAP_KINDS = (UniversalVtt, FoundryScene, Dungeon, Town, Dwelling)
MAPS = _("a Universal VTT map, a Foundry scene, a Watabou dungeon, dwelling, village or city")
MAP_WANTED = _(
    "A map can be a Universal VTT file, a Foundry scene, Watabou's JSON, "
    "or a picture in PNG, JPEG, WebP, GIF, BMP, TIFF or AVIF."
)


def is_map(document: Json) -> bool:
    return any(kind.recognises(document) for kind in MAP_KINDS)


def read_map(document: Json) -> MapSource:
    for kind in MAP_KINDS:
        if kind.recognises(document):
            return kind(document)
    for reader in RULESETS.file_readers():
        if reader.recognises(document):
            raise bad_file("not-a-map", reader.where_to_import)
    raise bad_file("not-a-map", _("This JSON is none of the maps that can be read: %(known)s.", known=MAPS))


def describe_map(document: Json) -> Json:
    return read_map(document).describe()
