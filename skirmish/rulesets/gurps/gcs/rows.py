"""The nested lists of a GCS file, read leniently: its fields drift from release to release, and none is certain."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from skirmish.api import Json, limits, one_line

NUMBER = re.compile(r"[+-]?\d{1,9}(?:\.\d{1,9})?")
PLACEHOLDER = re.compile(r"@([^@]{1,80})@")
MATCHING = ("is", "contains", "starts_with", "ends_with")


@dataclass(frozen=True)
class Row:
    """A JSON object. Whatever is missing from it, or of the wrong kind, reads as empty."""

    data: Json

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def part(self, key: str) -> "Row":
        value = self.data.get(key)
        return Row(value if isinstance(value, dict) else {})

    def rows(self, key: str) -> list["Row"]:
        value = self.data.get(key)
        return [Row(each) for each in value if isinstance(each, dict)] if isinstance(value, list) else []

    def text(self, key: str) -> str:
        value = self.data.get(key)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return ""
        return one_line(PLACEHOLDER.sub(self._replacement, str(value)[:1000]), limits.NAME_LENGTH)

    def wanted(self, key: str) -> str:
        """Plain text or, from GCS 5.43 on, the text of a criterion such as `{"compare": "is", "qualifier": "Bow"}`."""
        criterion = self.lending(self.part(key))
        return criterion.text("qualifier") if criterion.text("compare") in MATCHING else self.text(key)

    def number(self, key: str) -> float | None:
        return as_number(self.data.get(key))

    def flag(self, key: str) -> bool:
        return str(self.data.get(key)).lower() in ("true", "1")

    def walk(self, key: str, counts: Callable[["Row"], bool] = lambda row: True) -> Iterator["Row"]:
        """The rows of a list and all their descendants. One that does not count takes its children with it."""
        for row in filter(counts, self.rows(key)):
            yield row
            yield from row.walk("children", counts)

    def lending(self, row: "Row") -> "Row":
        """A row inside this one, with this one's replacements for its placeholders."""
        return Row(row.data | {"replacements": self.data.get("replacements")})

    @property
    def is_container(self) -> bool:
        """Version 5 has no `type`, and writes the first letter of a container's id as a capital."""
        if "type" in self:
            return self.text("type").endswith("_container")
        return "children" in self or self.text("id").startswith(("T", "S", "E", "P"))

    def _replacement(self, match: re.Match[str]) -> str:
        replacement = self.part("replacements").data.get(match[1])
        return replacement[: limits.NAME_LENGTH] if isinstance(replacement, str) else match[0]


def as_number(value: Any) -> float | None:
    """A value as a number. Version 2 writes some numbers as text."""
    if isinstance(value, str) and NUMBER.fullmatch(value.strip()):
        return float(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and abs(value) < 1e12 else None


def is_enabled(row: Row) -> bool:
    return not row.flag("disabled")


def is_equipped(row: Row) -> bool:
    """Whether an item is carried and in use.

    A quantity of 0 is left out of the file, and older versions give a container none.
    """
    quantity = row.number("quantity")
    return row.flag("equipped") and (quantity > 0 if quantity is not None else row.is_container)
