"""`skirmish restore`: replaces all data with a backup's."""

from argparse import Namespace
from pathlib import Path

from skirmish.cli.files import failing_as
from skirmish.cli.progress import progress_line
from skirmish.cli.startup import Subparsers, set_up_django
from skirmish.server.database import migrate


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("restore", help="replace all data with a backup's, after saving what is there")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=restore)


def restore(arguments: Namespace) -> None:
    set_up_django()

    from skirmish.server import backups

    with failing_as(f"Cannot restore {arguments.file}"), progress_line("Restoring"):
        saved = backups.restore(arguments.file)
    migrate()
    print(f"Restored {arguments.file}. What was there before is in {saved}")
