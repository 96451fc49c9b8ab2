"""What kind of file some bytes are, for choosing a reader and for telling a person what they sent."""

import re
from enum import Enum

from skirmish.rules.registry import RULESETS
from skirmish.rules.words import Listing, Phrase, _

GLANCE_BYTES = 65536


class Kind(Enum):
    """A kind of file. Its value is the sentence that tells a person so."""

    PICTURE = _("This is a picture.")
    OTHER_PICTURE = _("This is a picture in a format that cannot be opened. Save it as PNG or JPEG.")
    SVG = _("This is an SVG drawing. Export it as PNG to use it as a map.")
    VIDEO = _("This is a video. Save one frame of it as PNG to use it as a map.")
    PDF = _("This is a PDF document.")
    BATTLE = _("This is a battle file, which is imported on the list of battles.")
    CAMPAIGN = _("This is a campaign file, which is imported on the list of battles.")
    BACKUP = _("This is a backup, which is for “skirmish restore”.")
    WORKBOOK = _("This is a workbook. Rosters are imported in the Library.")
    DOCUMENT = _("This is a word processor's document.")
    ARCHIVE = _("This is a ZIP or other archive. Unpack it and choose the file inside.")
    XML = _("This is XML or HTML.")
    JSON = _("This is JSON, as maps are.")
    LATE_JSON = _("This is JSON with a comment or other text before it. Delete all that comes before its first “{”.")
    TABLE = _("This is text in columns. Rosters are imported in the Library.")


ZIP = rb"PK\x03\x04"
COMPOUND_FILE = rb"\xd0\xcf\x11\xe0"
BINARY = {
    Kind.PICTURE: rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0|II[*+]\0|MM\0[*+]"
    rb"|....ftyp.{0,24}avi[fs]",
    Kind.OTHER_PICTURE: rb"....ftyp(hei[cx]|mif1)|8BPS\0|gimp xcf|\xff\x0a|\0\0\0\x0c(JXL|jP )",
    Kind.VIDEO: rb"....ftyp|\x1aE\xdf\xa3|RIFF....AVI ",
    Kind.PDF: rb"%PDF",
    Kind.CAMPAIGN: ZIP + rb".*campaign\.json",
    Kind.BATTLE: ZIP + rb".*battle\.json",
    Kind.BACKUP: ZIP + rb".*skirmish\.d(b|ump)",
    Kind.DOCUMENT: rb"\{\\rtf|%b.*(word/document|opendocument\.text)|%b.*W\0o\0r\0d\0D\0o\0c" % (ZIP, COMPOUND_FILE),
    Kind.WORKBOOK: ZIP + rb".*(xl/(work|_rels|styles|theme)|opendocument\.spreadsheet)|" + COMPOUND_FILE,
    Kind.ARCHIVE: ZIP + rb"|\x1f\x8b|7z\xbc\xaf|Rar!\x1a",
}
# These are matched without zero bytes and a byte order mark, so that they hold in any encoding.
TEXT = {
    Kind.SVG: rb"(<[?!][^>]*+>\s*+)*+<svg\b",
    Kind.XML: rb"<[?!a-zA-Z][^>]*+>\s*+(<|$)",
    Kind.JSON: rb'\{(?!\w[^\r\n{}:"]*+\})|\[\s*+[\[{"\]]|\[[-\d\s,.]*+\]?$',
    Kind.LATE_JSON: rb'(/\*.*?\*/|([^\r\n]*+[\r\n]++){1,40}?)\s*+\{\s*+"[^"\n]*+"\s*+:',
    Kind.TABLE: rb"([^,;\t]*+[,;\t][^\r\n]*+[\r\n]*+){2}|[^,;\t\r\n]*+[,;\t][^\r\n]*+\s*+$",
}
# Those that are no half of a Latin or Cyrillic letter in UTF-16.
CONTROL_BYTES = re.compile(rb"[\x02\x03\x08\x0b\x0c\x0e\x0f]")


def kind_of(data: bytes) -> Kind | None:
    """The kind of file that some bytes are. An archive lists its files at its end, so both ends are looked at."""
    start = data[:GLANCE_BYTES]
    if kind := _first_match(BINARY, start + data[-GLANCE_BYTES:]):
        return kind
    kind = _first_match(TEXT, start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n"))
    return None if kind is Kind.TABLE and len(CONTROL_BYTES.findall(start)) * 100 > len(start) else kind


def instead_of(wanted: Phrase, kind: Kind | None) -> Phrase:
    """What a file is, if that is known, and then what was wanted in its place."""
    return Phrase("%(kind)s %(wanted)s", {"kind": _described(kind), "wanted": wanted}) if kind else wanted


def _described(kind: Kind) -> Phrase:
    if kind is Kind.JSON and (others := tuple(reader.plural_name for reader in RULESETS.file_readers())):
        return _("This is JSON, as maps and %(others)s are.", others=Listing(others))
    return kind.value


def _first_match(patterns: dict[Kind, bytes], data: bytes) -> Kind | None:
    return next((kind for kind, pattern in patterns.items() if re.match(pattern, data, re.DOTALL)), None)
