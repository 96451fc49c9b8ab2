"""Reads the command line. Each subcommand's module adds its own parser, and imports Django only when it runs."""

import argparse
import io
import sqlite3
import sys
from collections.abc import Sequence
from typing import NoReturn

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from skirmish.cli import (
    adduser,
    backup,
    balance,
    demo,
    export,
    import_file,
    inspect,
    link,
    passwd,
    restore,
    serve,
    simulate,
)
from skirmish.cli.startup import Failure
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import NewerData
from skirmish.rules.registry import RulesetError

SUBCOMMANDS = (serve, demo, inspect, import_file, export, simulate, balance, backup, restore, link, adduser, passwd)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"skirmish: {message} (see {self.prog} --help)\n")


def command_line() -> Parser:
    parser = Parser(prog="skirmish", description="A live tactical map for tabletop fights. With no command, it serves.")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for subcommand in SUBCOMMANDS:
        subcommand.add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe's encoding on Windows lacks most alphabets.
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    try:
        arguments = command_line().parse_args(words)
        arguments.run(arguments)
    except (Failure, Refusal, NewerData, RulesetError, ImproperlyConfigured, OSError) as error:
        sys.exit(f"skirmish: {error}")
    except (DatabaseError, sqlite3.Error) as error:
        sys.exit(f"skirmish: Cannot use the database: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)
