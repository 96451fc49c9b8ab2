"""From a spreadsheet's bytes to text, and the guard that keeps a cell from being taken for a formula."""

import json
import re

from skirmish.formats.reading import bad_file
from skirmish.rules.words import _

MOST_BYTES = 5 * 1024 * 1024

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WORD = re.compile(rb"[A-Za-z\xa3\xa5\xa8\xaf\xb3\xb8\xb9\x8c\x8f\x9c\x9f\xbf-\xff]+")
TOTAL = re.compile(r"(totals?|sum|suma|razem|итого|всего):?", re.IGNORECASE)
# A unit that is really called Total is guarded as well. An apostrophe of the cell's own gets a guard too,
# so that reading can always take one off.
MISTAKABLE = re.compile(rf"'*([=+\-@\t\r\uff1d\uff0b\uff0d\uff20]|{TOTAL.pattern}$)", re.IGNORECASE)
NUMBER = re.compile(r"-\d+([.,]\d+)?")


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if len(data) > MOST_BYTES:
        raise bad_file("too-large", _("A roster can be at most %(mb)s MB.", mb=MOST_BYTES >> 20))
    if data.startswith(WORKBOOKS):
        raise bad_file("workbook", _("This is a workbook or an archive. In the spreadsheet, save it as CSV."))
    encoding = _unicode_form(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or (not data[: error.start].isascii() and _has_utf8_word(data[: error.start])):
            reason = _("The text is damaged or cut short. Save the roster again as CSV in UTF-8.")
            raise bad_file("bad-encoding", reason) from None
        encoding = _code_page(data)
        text = data.decode(encoding, errors="replace")
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise bad_file("not-text", _("This file is not text. In the spreadsheet, save it as CSV."))
    if not text.strip():
        raise bad_file("empty", _("The file is empty."))
    return text, re.sub(r"-(sig|le|be)$", "", encoding).upper().replace("WINDOWS", "Windows")


def guarded(cell: str) -> str:
    return f"'{cell}" if MISTAKABLE.match(cell) and not NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and MISTAKABLE.match(cell) else cell


def _unicode_form(data: bytes) -> str:
    """UTF-16 with no byte order mark is known by the zero bytes beside its line ends."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8" and (found := re.search(rb"\0\n|\n\0", data)):
        return "utf-16-be" if data.index(b"\n", found.start()) % 2 else "utf-16-le"
    return encoding


def _has_utf8_word(data: bytes) -> bool:
    """Two bytes of a code page can pass for UTF-8 by chance, but hardly several pairs."""
    return sum(not letter.isascii() for letter in data.decode()) > 2


def _code_page(data: bytes) -> str:
    """A Russian word is all high bytes, where a Polish one has them among plain letters."""
    cyrillic = latin = 0
    for word in WORD.findall(data):
        if min(word) > 127:
            cyrillic += len(word) - 1
        elif max(word) > 127:
            latin += len(word)
    return "windows-1251" if cyrillic > latin else "windows-1250"
