"""`skirmish inspect`."""

import json
from argparse import Namespace
from pathlib import Path

from skirmish.cli.startup import Failure, Subparsers
from skirmish.formats.files import check_size
from skirmish.formats.inspection import inspect
from skirmish.rules import limits


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("inspect", help="print as JSON what an import would read from a file")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=print_contents)


def print_contents(arguments: Namespace) -> None:
    print(json.dumps(inspect(read_file(arguments.file)), indent=2))


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.UPLOAD_BYTES + 1)
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    check_size(len(data))
    return data
