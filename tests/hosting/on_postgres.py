"""Runs the tests that use Django's database on a throw-away PostgreSQL. Its arguments are pytest's.

uv run --extra hosting python -m tests.hosting.on_postgres [tests/battles ...]
"""

import os
import sys

import pytest

from tests.hosting.services import Postgres

DATABASE_FIXTURES = {"db", "transactional_db"}


class OnlyDatabaseTests:
    def pytest_collection_modifyitems(self, items):
        from django.db import connection

        assert connection.vendor == "postgresql"
        items[:] = [
            item for item in items if item.get_closest_marker("django_db") or DATABASE_FIXTURES & {*item.fixturenames}
        ]


if __name__ == "__main__":
    with Postgres(fsync="off") as postgres:
        os.environ["DATABASE_URL"] = postgres.new_database()
        sys.exit(pytest.main(sys.argv[1:], plugins=[OnlyDatabaseTests()]))
