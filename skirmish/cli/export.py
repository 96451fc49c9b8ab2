"""`skirmish export`."""

from argparse import Namespace
from pathlib import Path

from skirmish.cli.startup import Failure, Subparsers, start_django


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("export", help="save a battle, with its history and pictures, to a file")
    parser.add_argument("battle", help="its id, as in /battles/ID/")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=export)


def export(arguments: Namespace) -> None:
    start_django()

    from skirmish.battles.models import Battle
    from skirmish.battles.transferring import export_battle

    battle = Battle.objects.filter(uid=arguments.battle).first()
    if battle is None:
        raise Failure(f"There is no battle with the id {arguments.battle!r}. It is in the address: /battles/ID/.")
    try:
        arguments.file.write_bytes(export_battle(battle))
    except OSError as error:
        raise Failure(f"Cannot write {arguments.file}: {error.strerror}.") from None
