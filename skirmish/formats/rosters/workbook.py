"""The cells of a workbook in xlsx, ods or xls.

calamine lays out a sheet's whole range in memory and aborts if it cannot, so it runs in a process of its own.
"""

import io
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from skirmish.formats.files import bad_file
from skirmish.formats.isolation import run_worker
from skirmish.formats.rosters import workbook_worker
from skirmish.formats.rosters.workbook_worker import Exit
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.words import _

MAX_UNPACKED_BYTES = 50 * 1024**2
MAX_SHEETS = 50
MAX_CELLS = 1_000_000
MAX_LETTERS = 5_000_000
MEMORY_BYTES = 512 * 1024**2
TIMEOUT_SECONDS = 10
# calamine says why it cannot read a workbook only when a file's name gives the format.
SUFFIXES = (
    (b"META-INF/manifest.xml", ".ods"),
    ("EncryptedPackage".encode("utf-16-le"), ".xlsx"),
    ("Root Entry".encode("utf-16-le"), ".xls"),
    (b"xl/workbook.xml", ".xlsx"),
    (b"", ""),
)


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is neither hidden nor empty, by its name."""
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            reason = _("Unpacked, the file is larger than the limit of %(mb)s MB.", mb=MAX_UNPACKED_BYTES >> 20)
            raise bad_file("too-large", reason)
    bounds = MAX_SHEETS, MAX_CELLS, MAX_LETTERS, MEMORY_BYTES
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "workbook").with_suffix(next(suffix for mark, suffix in SUFFIXES if mark in data))
            path.write_bytes(data)
            done = run_worker(workbook_worker.__name__, bounds, bytes(path), TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise _too_large() from None
    if done.returncode == Exit.LOCKED:
        raise bad_file("workbook", _("The workbook has a password. Save a copy without one."))
    if done.returncode == Exit.DAMAGED:
        raise bad_file("workbook", _("The workbook is damaged or cut short. Save it again, or save it as CSV."))
    if done.returncode:
        raise _too_large()
    if sheets := msgspec.json.decode(done.stdout, type=dict[str, list[list[str]]]):
        return sheets
    raise bad_file("empty", _("The file is empty."))


def _too_large() -> Malformed:
    reason = _(
        "The workbook is past the limit of %(sheets)s sheets, %(cells)s cells or %(letters)s characters. Cells are "
        "counted from A1 to the furthest one filled. Copy the roster into a new workbook.",
        sheets=MAX_SHEETS,
        cells=MAX_CELLS,
        letters=MAX_LETTERS,
    )
    return bad_file("too-large", reason)
