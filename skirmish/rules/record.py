"""Records are the immutable pieces a battle is made of, and what history stores."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from operator import is_not
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

Json = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Record:
    id: str


def to_json(value: object) -> Json:
    """A dataclass as it would come back from the database, so that a stored copy equals the original."""
    return msgspec.json.decode(msgspec.json.encode(value), type=Json)


def from_json(data: Json, kind: type[T]) -> T:
    return msgspec.convert(data, kind)


def differing(old: Mapping[T, object], new: Mapping[T, object]) -> list[T]:
    """The keys whose values are new or changed. Most values are the very same object, and are passed over at speed."""
    replaced = compress(new, map(is_not, new.values(), map(old.get, new)))
    return [key for key in replaced if new[key] != old.get(key)]
