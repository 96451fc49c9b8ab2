"""The app's configuration."""

import sys
from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate


class BattlesConfig(AppConfig):
    name = "skirmish.battles"

    def ready(self) -> None:
        pre_migrate.connect(back_up_before_migrating, sender=self)


def back_up_before_migrating(plan: list[Any], **signal: Any) -> None:
    """Saves a backup, whether `skirmish` or `manage.py` migrates. A new, empty database needs none."""
    from skirmish.server import backups

    if plan and backups.is_on_sqlite() and MigrationRecorder(connection).applied_migrations():
        print(f"Saved a backup before upgrading the database: {backups.back_up_before('migration')}", file=sys.stderr)
