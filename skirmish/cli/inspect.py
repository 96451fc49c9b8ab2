"""`skirmish inspect`: prints what an import would read from a file."""

import json
from argparse import Namespace
from pathlib import Path

from skirmish.cli.files import read_file
from skirmish.cli.startup import Subparsers
from skirmish.formats.inspection import inspect


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("inspect", help="print as JSON what an import would read from a file")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=print_contents)


def print_contents(arguments: Namespace) -> None:
    print(json.dumps(inspect(read_file(arguments.file)), indent=2))
