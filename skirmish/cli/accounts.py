"""`skirmish link`, `skirmish adduser` and `skirmish passwd`."""

import getpass
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from skirmish.cli.serve import LOOPBACK, port_number
from skirmish.cli.startup import Failure, Subparsers, start_django

if TYPE_CHECKING:
    from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
    from django.contrib.auth.models import User


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("link", help="print a fresh one-use sign-in link for the owner")
    parser.add_argument("--port", type=port_number, default=8000, help="the port being served (default: 8000)")
    parser.set_defaults(run=print_link)

    parser = subparsers.add_parser("adduser", help="make a GM's account with a password, for a shared host")
    parser.add_argument("name")
    parser.set_defaults(run=add_user)

    parser = subparsers.add_parser("passwd", help="give a GM a new password, and sign them out everywhere")
    parser.add_argument("name")
    parser.set_defaults(run=change_password)


def print_link(arguments: Namespace) -> None:
    start_django()

    from django.conf import settings

    from skirmish.accounts.sign_in import owner
    from skirmish.web.access.links import sign_in_path

    print((settings.PUBLIC_URL or f"http://{LOOPBACK}:{arguments.port}") + sign_in_path(owner()))


def add_user(arguments: Namespace) -> None:
    start_django()

    from django.contrib.auth.forms import UserCreationForm

    password, again = _password_twice()
    user = _save(UserCreationForm({"username": arguments.name, "password1": password, "password2": again}))
    print(f"Made the account {user.username}.")


def change_password(arguments: Namespace) -> None:
    start_django()

    from django.contrib.auth.forms import SetPasswordForm
    from django.contrib.auth.models import User

    from skirmish.accounts.sign_in import sign_out_everywhere

    user = User.objects.filter(username=arguments.name).first()
    if user is None:
        raise Failure(f"There is no account named {arguments.name!r}.")
    password, again = _password_twice()
    _save(SetPasswordForm(user, {"new_password1": password, "new_password2": again}))
    sign_out_everywhere(user)
    print(f"Changed the password of {user.username}.")


def _password_twice() -> tuple[str, str]:
    """Asked for, or read once from standard input when that is no terminal."""
    if sys.stdin.isatty():
        return getpass.getpass(), getpass.getpass("Again: ")
    password = sys.stdin.readline().rstrip("\r\n")
    return password, password


def _save(form: "UserCreationForm[User] | SetPasswordForm[User]") -> "User":
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise Failure(f"{'Name' if field == 'username' else 'Password'}: {errors[0]}")
    return form.save()
