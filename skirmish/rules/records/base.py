"""Records are the immutable pieces a battle is made of, and what history stores."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from itertools import compress
from operator import is_not
from typing import Any, ClassVar, TypeVar, cast, get_type_hints

import msgspec

from skirmish.rules.limits import Range
from skirmish.rules.words import _, in_english

T = TypeVar("T")

Json = dict[str, Any]
VERSION_KEY = "data_version"
JSON_DECODER = msgspec.json.Decoder(Json)


@dataclass(frozen=True, kw_only=True)
class Record:
    """A piece of a battle. `record_kind` is its name in history and battle files, and never changes."""

    record_kind: ClassVar[str]

    id: str


@cache
def ranges_of(kind: type) -> dict[str, Range]:
    """The ranges that a record's fields are annotated with, by field."""
    hints = get_type_hints(kind, include_extras=True).items()
    return {name: each for name, hint in hints for each in getattr(hint, "__metadata__", ()) if isinstance(each, Range)}


def out_of_range(record: Record) -> list[str]:
    """The names of its fields whose values are outside their ranges."""
    kind: type = type(record)
    return [name for name, allowed in ranges_of(kind).items() if not allowed.admits(getattr(record, name))]


class Versioned:
    """A base for a ruleset's stored dataclass whose shape may change: a sheet, an order, house rules or a procedure.

    Each of `upgraders` turns the data of one version into the next's, the first from version 1. The version is kept in
    the data itself, so it is right wherever that is found: in a row, in history, in the library or in a battle file.
    """

    upgraders: ClassVar[tuple[Callable[[Json], Json], ...]] = ()


class NewerData(Exception):
    """Stored data of a version that the installed ruleset does not know."""

    reason = _("This was saved by a newer version of its ruleset. Upgrade the ruleset first.")

    def __str__(self) -> str:
        return in_english(self.reason)


def to_json(value: object) -> Json:
    """A dataclass as it would come back from the database, so that a stored copy equals the original."""
    data = JSON_DECODER.decode(msgspec.json.encode(value))
    if isinstance(value, Versioned) and value.upgraders:
        data[VERSION_KEY] = len(value.upgraders) + 1
    return data


def from_json(data: Json, kind: type[T]) -> T:
    """Stored data as a dataclass. A field that was added since it was stored gets its default."""
    value: Any = msgspec.convert(_upgraded(data, kind) if issubclass(kind, Versioned) else data, kind)
    made: type = type(value)
    if (count := _field_count(made)) and len(vars(value)) < count:
        # msgspec leaves a missing default on the class, where its encoder would not find it.
        value = replace(value)
    return cast(T, value)


@cache
def _field_count(kind: type) -> int:
    return len(fields(kind)) if is_dataclass(kind) else 0


def decoded_once(record: Record, data: Json, kind: type[T]) -> T:
    """`from_json` for a record's one JSON field. The value is kept with the record, so nobody may change it."""
    value = getattr(record, "_decoded", None)
    if type(value) is not kind:
        value = vars(record)["_decoded"] = from_json(data, kind)
    return value


def _upgraded(data: Json, kind: type[Versioned]) -> Json:
    version = data.get(VERSION_KEY, 1)
    if version > len(kind.upgraders) + 1:
        raise NewerData
    # Empty data, such as a new battle's house rules, stands for the defaults in every version.
    for upgrade in kind.upgraders[version - 1 :] if data else ():
        data = upgrade(deepcopy(data))
    return data


def differing(old: Mapping[T, object], new: Mapping[T, object]) -> list[T]:
    """The keys whose values are new or changed. Most values are the very same object, and are passed over at speed."""
    replaced = compress(new, map(is_not, new.values(), map(old.get, new)))
    return [key for key in replaced if new[key] != old.get(key)]
