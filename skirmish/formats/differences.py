"""The difference between two values, as JSON that leads from either one to the other. See docs/battle-file.md."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from msgspec.json import encode

Difference = dict[str, Any] | list[Any]


def difference(old: Any, new: Any) -> Difference:
    """What leads from one value to another. It holds pieces of them, which are yet to be encoded."""
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return _between_lists(old, new)
    if type(old) is type(new) and (isinstance(old, dict) or is_dataclass(old)):
        return _between_mappings(_parts(old), _parts(new))
    return ["set", old, new]


def patched(value: Any, change: Difference, *, backwards: bool = False) -> Any:
    """The value on the other side of a difference. A dataclass that it changes comes back as a dict of its fields."""
    match change:
        case dict():
            parts = _parts(value)
            for key, each in change.items():
                match each:
                    case ["add" | "remove" as verb, item] if (verb == "remove") == backwards:
                        parts[key] = item
                    case ["add" | "remove", _item]:
                        del parts[key]
                    case _:
                        parts[key] = patched(parts[key], each, backwards=backwards)
            return list(parts.values()) if isinstance(value, list | tuple) else parts
        case ["set", old, new]:
            return old if backwards else new
        case ["splice", taken, put]:
            return _spliced(value, put, taken) if backwards else _spliced(value, taken, put)
    raise ValueError("unknown difference")


def _between_mappings(old: Mapping[str, Any], new: Mapping[str, Any]) -> Difference:
    changed: dict[str, Difference] = {key: ["remove", old[key]] for key in old if key not in new}
    for key, value in new.items():
        if key not in old:
            changed[key] = ["add", value]
        elif value is not old[key] and value != old[key]:
            changed[key] = difference(old[key], value)
    return changed


def _between_lists(old: Sequence[Any], new: Sequence[Any]) -> Difference:
    old_keys, new_keys = list(map(encode, old)), list(map(encode, new))
    kept = set(old_keys).intersection(new_keys)
    if [key for key in old_keys if key in kept] != [key for key in new_keys if key in kept]:
        kept.clear()  # They have changed places.
    taken = [place for place, key in enumerate(old_keys) if key not in kept]
    put = [place for place, key in enumerate(new_keys) if key not in kept]
    if taken == put:
        return {str(place): difference(old[place], new[place]) for place in put if old_keys[place] != new_keys[place]}
    return ["splice", [[place, old[place]] for place in taken], [[place, new[place]] for place in put]]


def _spliced(items: Sequence[Any], taken: Sequence[Any], put: Sequence[Any]) -> list[Any]:
    gone, new = dict(taken), dict(put)
    kept = deque(item for place, item in enumerate(items) if place not in gone)
    return [new[place] if place in new else kept.popleft() for place in range(len(kept) + len(new))]


def _parts(value: Any) -> dict[str, Any]:
    """A new dict of a value's keys, places or fields."""
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, list | tuple):
        return {str(place): item for place, item in enumerate(value)}
    kind: type = type(value)
    return {name: getattr(value, name) for name in _field_names(kind)}


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]
