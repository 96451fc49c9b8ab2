"""Records are the immutable pieces a battle is made of, and what history stores."""

from dataclasses import dataclass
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
