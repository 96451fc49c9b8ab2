"""`skirmish link`: prints a sign-in link for the owner."""

from argparse import Namespace

from skirmish.cli.arguments import port_number
from skirmish.cli.startup import Subparsers, start_django
from skirmish.server.network import LOOPBACK


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("link", help="print a fresh one-use sign-in link for the owner")
    parser.add_argument("--port", type=port_number, default=8000, help="the port being served (default: 8000)")
    parser.set_defaults(run=print_link)


def print_link(arguments: Namespace) -> None:
    start_django()

    from django.conf import settings

    from skirmish.accounts.sign_in import owner
    from skirmish.web.access.links import sign_in_path

    origin = settings.PUBLIC_URL if settings.IS_SHARED_HOST else f"http://{LOOPBACK}:{arguments.port}"
    print(origin + sign_in_path(owner()))
