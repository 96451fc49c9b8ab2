"""What `adduser` and `passwd` share: asking for a password, and saving it."""

import getpass
import sys
from typing import TYPE_CHECKING

from skirmish.cli.startup import Failure

if TYPE_CHECKING:
    from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
    from django.contrib.auth.models import User


def ask_password_twice() -> tuple[str, str]:
    """A password and its repetition. It is read once from standard input when that is no terminal."""
    if sys.stdin.isatty():
        return getpass.getpass(), getpass.getpass("Again: ")
    password = sys.stdin.readline().rstrip("\r\n")
    return password, password


def save_account(form: "UserCreationForm[User] | SetPasswordForm[User]") -> "User":
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise Failure(f"{'Name' if field == 'username' else 'Password'}: {errors[0]}")
    return form.save()
