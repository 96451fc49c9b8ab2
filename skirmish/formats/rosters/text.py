"""From a CSV file's bytes to text, and the guard that keeps a cell from being taken for a formula."""

import re

import chardet

from skirmish.formats.files import bad_file
from skirmish.rules.words import _

# By Python's name for each.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "iso8859-2": "ISO-8859-2",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
}
ALSO_UTF_8 = ("ascii", "utf-8-sig")
# Letters in Windows-1250, and none in ISO-8859-2, which chardet would still choose for a short Polish text.
WINDOWS_ONLY = re.compile(rb"[\x80-\x9f]")
PADDING = "\0\x1a"

TOTAL = re.compile(r"(totals?|sum|suma|razem|итого|всего):?", re.IGNORECASE)
# A unit that is really called Total is guarded as well. An apostrophe of the cell's own gets a guard too,
# so that reading can always take one off.
MISTAKABLE = re.compile(rf"'*([=+\-@\t\r\uff1d\uff0b\uff0d\uff20]|{TOTAL.pattern}$)", re.IGNORECASE)
NUMBER = re.compile(r"-\d+([.,]\d+)?")


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text and its encoding, which is detected unless one is given."""
    encoding = encoding or _detected(data)
    try:
        text = data.decode(encoding).rstrip(PADDING).replace("\ufeff", "")
    except UnicodeError:
        reason = _("The text is not in %(encoding)s, or it is damaged or cut short.", encoding=ENCODINGS[encoding])
        raise bad_file("bad-encoding", reason) from None
    if "\0" in text:
        raise bad_file("not-text", _("This file is not text in %(encoding)s.", encoding=ENCODINGS[encoding]))
    if not text.strip():
        raise bad_file("empty", _("The file is empty."))
    return text, encoding


def guarded(cell: str) -> str:
    return f"'{cell}" if MISTAKABLE.match(cell) and not NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and MISTAKABLE.match(cell) else cell


def _detected(data: bytes) -> str:
    found = chardet.detect(
        data.rstrip(PADDING.encode()),
        max_bytes=len(data) + 1,
        include_encodings=(*ENCODINGS, *ALSO_UTF_8),
        prefer_superset=bool(WINDOWS_ONLY.search(data)),
        compat_names=False,
    )["encoding"]
    return "utf-8" if found is None or found in ALSO_UTF_8 else found
