"""Brings the database up to date, in one process at a time: workers start together."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection

from skirmish.server.locks import TIMEOUT_SECONDS, data_folder_lock

ADVISORY_LOCK = int.from_bytes(b"skirmish")


def migrate() -> None:
    from django.db.migrations.executor import MigrationExecutor

    with connection.wrap_database_errors, data_folder_lock() if connection.vendor == "sqlite" else _advisory_lock():
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        own_apps = {app.label for app in apps.get_app_configs() if app.name.startswith("skirmish.")}
        if any(app in own_apps for app, _name in executor.loader.applied_migrations.keys() - graph.nodes.keys()):
            raise ImproperlyConfigured("A newer Skirmish has upgraded this database. Upgrade, or restore a backup.")
        if executor.migration_plan(graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """PostgreSQL's lock, held outside the pool, which would hide why the database cannot be reached."""
    backend: Any = connection
    with closing(backend.Database.connect(**backend.get_connection_params(), autocommit=True)) as lock:
        if (encoding := lock.info.parameter_status("server_encoding")) != "UTF8":
            raise ImproperlyConfigured(f"The database in DATABASE_URL must have the encoding UTF8, not {encoding}.")
        lock.execute(f"SET lock_timeout = '{TIMEOUT_SECONDS}s'")
        lock.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield
