"""`skirmish link` and `skirmish adduser`."""

import getpass
import sys
from argparse import Namespace

from skirmish.cli.serve import LOOPBACK, port_number
from skirmish.cli.startup import Failure, Subparsers, start_django


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("link", help="print a fresh one-use sign-in link for the owner")
    parser.add_argument("--port", type=port_number, default=8000, help="the port being served (default: 8000)")
    parser.set_defaults(run=print_link)

    parser = subparsers.add_parser("adduser", help="make a GM's account with a password, for a shared host")
    parser.add_argument("name")
    parser.set_defaults(run=add_user)


def print_link(arguments: Namespace) -> None:
    start_django()

    from django.conf import settings

    from skirmish.battles.accounts import owner
    from skirmish.web.links import sign_in_path

    print((settings.PUBLIC_URL or f"http://{LOOPBACK}:{arguments.port}") + sign_in_path(owner()))


def add_user(arguments: Namespace) -> None:
    """The password is asked for, or read from standard input when that is no terminal."""
    start_django()

    from django.contrib.auth.forms import UserCreationForm
    from django.contrib.auth.models import User

    if sys.stdin.isatty():
        password, again = getpass.getpass(), getpass.getpass("Again: ")
    else:
        password = again = sys.stdin.readline().rstrip("\r\n")
    form: UserCreationForm[User] = UserCreationForm(
        {"username": arguments.name, "password1": password, "password2": again}
    )
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise Failure(f"{'Name' if field == 'username' else 'Password'}: {errors[0]}")
    print(f"Made the account {form.save().username}.")
