"""`skirmish adduser`: makes a GM's account."""

from argparse import Namespace

from skirmish.cli.passwords import ask_password_twice, save_account
from skirmish.cli.startup import Subparsers, start_django, text


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("adduser", help="make a GM's account with a password, for a shared host")
    parser.add_argument("name", type=text)
    parser.set_defaults(run=add_user)


def add_user(arguments: Namespace) -> None:
    start_django()

    from django.contrib.auth.forms import UserCreationForm

    password, again = ask_password_twice()
    user = save_account(UserCreationForm({"username": arguments.name, "password1": password, "password2": again}))
    print(f"Made the account {user.username}.")
