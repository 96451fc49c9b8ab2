"""`skirmish demo`: adds an example battle."""

from argparse import Namespace

from skirmish.cli.battle_links import print_links
from skirmish.cli.startup import Subparsers, start_django
from skirmish.examples import EXAMPLES


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("demo", help="add a fresh copy of an example battle, and print its links")
    parser.add_argument("name", choices=EXAMPLES)
    parser.add_argument("--json", action="store_true", help="print the links as JSON")
    parser.set_defaults(run=add_demo)


def add_demo(arguments: Namespace) -> None:
    start_django()

    from skirmish.accounts.sign_in import owner
    from skirmish.battles.collection import add_example

    print_links(add_example(owner(), arguments.name), as_json=arguments.json)
