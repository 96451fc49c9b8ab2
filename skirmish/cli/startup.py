"""What subcommands share: starting Django, and failing in one line."""

import atexit
import gc
import os
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any, Protocol

import django

from skirmish.server.database import migrate


class Failure(Exception):
    """An error that ends a subcommand. Its message is all that the user sees."""


class Subparsers(Protocol):
    def add_parser(self, name: str, **options: Any) -> ArgumentParser: ...


def text(argument: str) -> str:
    """An argument that is looked up in the database, which takes no stray bytes."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise ArgumentTypeError("is not text in this terminal's encoding") from None
    return argument


def start_django() -> None:
    # Nearly all that starting makes is kept, so looking for cycles in it is time lost, now and at exit.
    gc.disable()
    try:
        set_up_django()
        migrate()
    finally:
        gc.enable()
        atexit.register(gc.freeze)


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skirmish.settings")
    django.setup()
