"""SQL that is made before a transaction opens, so that the database is locked only while it writes.

The ORM would compile each statement inside the transaction, which takes many times as long as running it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from django.db import connection
from django.db.models import DateTimeField, JSONField, Model

# The most that any supported SQLite takes in one statement.
MAX_PARAMETERS = 999

Values = Mapping[str, Any]


class Statement(NamedTuple):
    """SQL and its parameters."""

    sql: str
    parameters: Sequence[Any]


def run(statements: Iterable[Statement]) -> int:
    """Returns how many rows the last one changed."""
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(*statement)
        return int(cursor.rowcount)


def insert(model: type[Model], rows: Sequence[Values], key: Sequence[str] = ()) -> Iterator[Statement]:
    """Inserts rows that have the same columns. With a `key`, each replaces any row that has its values there."""
    if rows:
        columns = tuple(rows[0])
        start, end = _insert_sql(model, columns, tuple(key))
        yield from in_batches(start, f"({_marks(len(columns))})", [_parameters(model, row) for row in rows], end)


def update(model: type[Model], values: Values, **where: Any) -> Statement:
    sql = f"UPDATE {table(model)} SET {_equal(values, ', ')} WHERE {_equal(where, ' AND ')}"
    return Statement(sql, [*_parameters(model, values), *where.values()])


def delete(model: type[Model], uids: Sequence[str], **where: Any) -> Iterator[Statement]:
    """Deletes a battle's rows by `uid`. Nothing cascades."""
    start = f"DELETE FROM {table(model)} WHERE {_equal(where, ' AND ')} AND uid IN ("
    for sql, batch in in_batches(start, "%s", [[uid] for uid in uids], ")"):
        yield Statement(sql, [*where.values(), *batch])


def in_batches(start: str, each: str, rows: Sequence[Sequence[Any]], end: str = "") -> Iterator[Statement]:
    """Statements that repeat `each` for as many rows as fit. They leave room for two parameters more."""
    size = (MAX_PARAMETERS - 2) // each.count("%s")
    for first in range(0, len(rows), size):
        batch = rows[first : first + size]
        yield Statement(start + ", ".join([each] * len(batch)) + end, [value for row in batch for value in row])


def table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


@cache
def _insert_sql(model: type[Model], columns: Sequence[str], key: Sequence[str]) -> tuple[str, str]:
    replaced = ", ".join(f'"{name}" = EXCLUDED."{name}"' for name in columns if name not in key)
    on_conflict = f" ON CONFLICT ({_quoted(key)}) DO UPDATE SET {replaced}" if key else ""
    return f"INSERT INTO {table(model)} ({_quoted(columns)}) VALUES ", on_conflict


def _parameters(model: type[Model], row: Values) -> list[Any]:
    adapters = _adapters(model)
    return [adapters[name](value) if name in adapters and value is not None else value for name, value in row.items()]


@cache
def _adapters(model: type[Model]) -> dict[str, Any]:
    """By column, for those whose values the database's driver does not take as they are."""
    by_type = {JSONField: json_text, DateTimeField: connection.ops.adapt_datetimefield_value}
    return {field.attname: by_type[type(field)] for field in model._meta.concrete_fields if type(field) in by_type}


def _quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _equal(columns: Iterable[str], joint: str) -> str:
    return joint.join(f'"{name}" = %s' for name in columns)


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)
