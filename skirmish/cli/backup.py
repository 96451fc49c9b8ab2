"""`skirmish backup`: saves the data folder to a file."""

from argparse import Namespace
from datetime import datetime
from pathlib import Path

from skirmish.cli.files import failing_as, require_replaceable
from skirmish.cli.progress import progress_line
from skirmish.cli.startup import Subparsers, start_django


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("backup", help="save the whole data folder to a file, even while serving")
    parser.add_argument("file", type=Path, nargs="?", help="default: skirmish-DATE-TIME.zip, here")
    parser.set_defaults(run=back_up)


def back_up(arguments: Namespace) -> None:
    name = f"skirmish-{datetime.now():%Y%m%d-%H%M%S}.zip"
    start_django()

    from skirmish.server import backups

    target = arguments.file or Path()
    target = target / name if target.is_dir() else target
    with failing_as(f"Cannot write {target}"), progress_line("Saving"):
        require_replaceable(target, "a Skirmish backup", holding=backups.database_member())
        backups.back_up(target)
    print(f"Saved {target}")
