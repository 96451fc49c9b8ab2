"""What subcommands share: starting Django, and failing in one line."""

import os
from argparse import ArgumentParser
from typing import Any, Protocol

import django
from django.core.management import call_command


class Failure(Exception):
    """Its message is all the user sees."""


class Subparsers(Protocol):
    def add_parser(self, name: str, **options: Any) -> ArgumentParser: ...


def start_django() -> None:
    set_up_django()
    migrate()


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skirmish.settings")
    django.setup()


def migrate() -> None:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
