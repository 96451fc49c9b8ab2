"""What the bare numbers in a column of lengths count."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skirmish.rules.engine.distances import SPELLINGS
from skirmish.rules.engine.inputs import DECIMAL

BARE = re.compile(DECIMAL)


class BareUnit(NamedTuple):
    key: str
    is_guess: bool


def bare_unit(title: str, cells: Sequence[str]) -> BareUnit:
    """The unit that the title names. Failing that feet, if every number is a multiple of five, and else metres."""
    if named := [SPELLINGS[word] for word in re.findall(r"[^\W_]+", title.lower()) if word in SPELLINGS]:
        return BareUnit(named[-1].key, is_guess=False)
    numbers = [float(cell.replace(",", ".")) for cell in cells if BARE.fullmatch(cell)]
    return BareUnit("ft" if all(number % 5 == 0 for number in numbers) else "m", is_guess=bool(numbers))


def with_unit(text: str, unit: BareUnit) -> str:
    """The cell with the unit after each number that has none."""
    return re.sub(r"\d(?![.,]?\d)(?=\s*(?:$|[,;/(]))", rf"\g<0> {unit.key}", text)
