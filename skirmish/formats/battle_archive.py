"""The ZIP archive of a battle file, and its document in pieces, so that no history is ever in memory whole."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from skirmish.formats.files import bad_file
from skirmish.rules import limits
from skirmish.rules.words import _

DOCUMENT = "battle.json"
CHUNK_BYTES = 256 * 1024
# A history packs to a tenth or so. Only an archive that is made to exhaust its reader comes near this.
MAX_RATIO = 200
# The list of members of a battle that has had 10,000 pictures is smaller.
MAX_READ_BYTES = 1024 * 1024
# In one piece. Decoded JSON takes many times the memory of its text.
MAX_VALUES = 10_000_000

# How every version has laid the document out. Quotes within text are escaped, so neither pattern can match there.
LAID_OUT = re.compile(rb'\{"format":"skirmish-battle","version":\d+,"records":\[')
ENTRY_START = re.compile(rb'\{"kind":"(?:set-up|command|idle|undo|redo)","by":')
OVERLAP_BYTES = 32


class ShortReads:
    """A file that refuses any long read. `ZipFile` makes just one: the list of members, however many it declares."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_READ_BYTES:
            raise bad_file("too-large", _("The archive holds far more files than a battle file does."))
        return self._file.read(size)


def open_archive(file: IO[bytes]) -> ZipFile:
    """Refuses a bomb by what it declares. No member is read past its declared size."""
    check_packed_size(size := file.seek(0, io.SEEK_END))
    _check_members(archive := ZipFile(cast(IO[bytes], ShortReads(file))), size)
    return archive


def read_member(archive: ZipFile, name: str) -> bytes:
    _check_piece_size(archive.getinfo(name).file_size)
    with archive.open(name) as member:
        return b"".join(iter(partial(member.read, CHUNK_BYTES), b""))


def check_packed_size(size: int) -> None:
    if size > limits.BATTLE_FILE_BYTES:
        reason = _("The file is larger than the limit of %(mb)s MB.", mb=limits.BATTLE_FILE_BYTES >> 20)
        raise bad_file("too-large", reason)


def _check_members(archive: ZipFile, size: int) -> None:
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in archive.infolist()):
        raise bad_file("damaged", _("The battle file was packed again in a way that cannot be read. Use plain ZIP."))
    if _shortfall(archive, size):
        reason = _(
            "Unpacked, the file is larger than the limit of %(mb)s MB, and over %(ratio)s times its own size.",
            mb=limits.UPLOAD_BYTES >> 20,
            ratio=MAX_RATIO,
        )
        raise bad_file("too-large", reason)


def pad(archive: ZipFile) -> None:
    """Keeps a very repetitive history from being taken for a bomb."""
    if missing := _shortfall(archive, sum(each.compress_size for each in archive.infolist())):
        archive.writestr("padding", bytes(2 * missing), ZIP_STORED)


def _shortfall(archive: ZipFile, size: int) -> int:
    unpacked = sum(each.file_size for each in archive.infolist())
    return max(0, -(-unpacked // MAX_RATIO) - size) if unpacked > limits.UPLOAD_BYTES else 0


def checked(piece: bytes) -> bytes:
    """A piece of the document, if it is small enough to decode."""
    _check_piece_size(len(piece))
    if len(piece) > MAX_VALUES and sum(map(piece.count, b",[{")) > MAX_VALUES:
        raise bad_file("too-large", _("The file holds more than the limit of %(count)s values.", count=MAX_VALUES))
    return piece


def _check_piece_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        reason = _("One part of the battle file is larger than the limit of %(mb)s MB.", mb=limits.UPLOAD_BYTES >> 20)
        raise bad_file("too-large", reason)


def pieces(document: IO[bytes]) -> Iterator[bytes]:
    """The text, cut before each entry. One that another program has laid out in its own way comes in one piece."""
    text, searched = bytearray(document.read(CHUNK_BYTES).removeprefix(b"\xef\xbb\xbf")), 1
    can_be_cut = bool(LAID_OUT.match(text))
    while True:
        while can_be_cut and (found := ENTRY_START.search(text, searched)):
            end, searched = found.start(), 1
            yield checked(bytes(text[:end]))
            del text[:end]
        _check_piece_size(len(text))
        if not (chunk := document.read(CHUNK_BYTES)):
            break
        searched = max(1, len(text) - OVERLAP_BYTES)
        text += chunk
    yield checked(bytes(text))
