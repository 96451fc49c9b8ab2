"""Writes the workbook whose path is on standard input as JSON on standard output.

`workbook.py` runs it in a process of its own. Its arguments are the most sheets, cells and characters it may read,
and the most memory it may use.
"""

import json
import os
import sys
from enum import IntEnum

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from skirmish.formats.isolation import cap_memory


class Exit(IntEnum):
    """The exit codes that say why a workbook was not read."""

    DAMAGED = 3
    LOCKED = 4
    TOO_LARGE = 5


def as_typed(value: object) -> str:
    """A spreadsheet keeps every number as a float, of which it shows 15 digits."""
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def cells_of(path: str, max_sheets: int, cells_left: int, letters_left: int) -> dict[str, list[list[str]]]:
    workbook = CalamineWorkbook.from_path(path)
    sheets: dict[str, list[list[str]]] = {}
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    for name in (each.name for each in workbook.sheets_metadata if (each.typ, each.visible) == shown):
        sheet = workbook.get_sheet_by_name(name)
        if sheet.end is None:
            continue
        cells_left -= (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if cells_left < 0 or len(sheets) == max_sheets:
            raise MemoryError
        sheets[name] = [[*map(as_typed, row)] for row in sheet.to_python(skip_empty_area=False)]
        letters_left -= sum(len(cell) for row in sheets[name] for cell in row)
        if letters_left < 0:
            raise MemoryError
    return sheets


def main() -> None:
    *bounds, memory = map(int, sys.argv[1:])
    cap_memory(memory)
    try:
        print(json.dumps(cells_of(os.fsdecode(sys.stdin.buffer.read()), *bounds)))
    except MemoryError:
        sys.exit(Exit.TOO_LARGE)
    except PasswordError:
        sys.exit(Exit.LOCKED)
    except BaseException as error:  # A panic in calamine is no `Exception`.
        sys.exit(Exit.TOO_LARGE if "limit exceeded" in str(error) else Exit.DAMAGED)


if __name__ == "__main__":
    main()
