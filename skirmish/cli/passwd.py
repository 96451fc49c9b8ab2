"""`skirmish passwd`: changes a GM's password."""

from argparse import Namespace

from skirmish.cli.passwords import ask_password_twice, save_account
from skirmish.cli.startup import Failure, Subparsers, start_django, text


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("passwd", help="give a GM a new password, and sign them out everywhere")
    parser.add_argument("name", type=text)
    parser.set_defaults(run=change_password)


def change_password(arguments: Namespace) -> None:
    start_django()

    from django.contrib.auth.forms import SetPasswordForm
    from django.contrib.auth.models import User

    from skirmish.accounts.sign_in import sign_out_everywhere

    user = User.objects.filter(username=arguments.name).first()
    if user is None:
        raise Failure(f"There is no account named {arguments.name!r}.")
    password, again = ask_password_twice()
    save_account(SetPasswordForm(user, {"new_password1": password, "new_password2": again}))
    sign_out_everywhere(user)
    print(f"Changed the password of {user.username}.")
