"""`skirmish demo`."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

from skirmish.cli.startup import Subparsers, start_django
from skirmish.examples import EXAMPLES

if TYPE_CHECKING:
    from skirmish.battles.models import Battle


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


def print_links(battle: "Battle", *, as_json: bool) -> None:
    from skirmish.battles.cache import load
    from skirmish.rules.actor import SPECTATORS
    from skirmish.web.access.links import invitation_paths, sign_in_path

    paths, sign_in = invitation_paths(battle), sign_in_path(battle.owner)
    sides = {side.name: paths[side.id] for side in load(battle).state.sides}
    if as_json:
        print(json.dumps({"battle": battle.uid, "sign_in": sign_in, "sides": sides, "spectator": paths[SPECTATORS]}))
        return
    print(f"Added “{battle.name}”. Its links, to follow the server's address:")
    for name, path in [("GM", sign_in), *sides.items(), ("Spectators", paths[SPECTATORS])]:
        print(f"  {name}: {path}")
