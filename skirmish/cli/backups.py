"""`skirmish backup` and `skirmish restore`."""

from argparse import Namespace
from datetime import datetime
from pathlib import Path

from skirmish.cli.output_files import failing_as, require_replaceable
from skirmish.cli.startup import Subparsers, set_up_django, start_django
from skirmish.server.database import migrate


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("backup", help="save the whole data folder to a file, even while serving")
    parser.add_argument("file", type=Path, nargs="?", help="default: skirmish-DATE-TIME.zip, here")
    parser.set_defaults(run=back_up)

    parser = subparsers.add_parser("restore", help="replace all data with a backup's, after saving what is there")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=restore)


def back_up(arguments: Namespace) -> None:
    name = f"skirmish-{datetime.now():%Y%m%d-%H%M%S}.zip"
    start_django()

    from skirmish.server import backups

    target = arguments.file or Path()
    target = target / name if target.is_dir() else target
    with failing_as(f"Cannot write {target}"):
        require_replaceable(target, "a Skirmish backup", holding=backups.DATABASE)
        backups.back_up(target)
    print(f"Saved {target}")


def restore(arguments: Namespace) -> None:
    set_up_django()

    from skirmish.server import backups

    with failing_as(f"Cannot restore {arguments.file}"):
        saved = backups.restore(arguments.file)
    migrate()
    print(f"Restored {arguments.file}. What was there before is in {saved}")
