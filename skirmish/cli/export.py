"""`skirmish export`: saves a battle or a campaign to a file."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from skirmish.cli.files import failing_as, save
from skirmish.cli.progress import progress_line
from skirmish.cli.startup import Failure, Subparsers, start_django, text
from skirmish.formats import battle_archive, campaign_file


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("export", help="save a battle or a campaign, with history and pictures, to a file")
    parser.add_argument("battle", type=text, help="its id, as in /battles/ID/ or /campaigns/ID/")
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=export)


def export(arguments: Namespace) -> None:
    start_django()

    from skirmish.battles.battle_files import export_to
    from skirmish.battles.models import Battle
    from skirmish.campaigns.files import export_campaign
    from skirmish.campaigns.models import Campaign

    if battle := Battle.objects.filter(uid=arguments.battle).first():
        write, kind, holding = partial(export_to, battle=battle), "a battle file", battle_archive.DOCUMENT
    elif campaign := Campaign.objects.filter(uid=arguments.battle).first():
        write, kind, holding = partial(export_campaign, campaign=campaign), "a campaign file", campaign_file.DOCUMENT
    else:
        raise Failure(f"There is no battle with the id {arguments.battle!r}. It is in the address: /battles/ID/.")
    with failing_as(f"Cannot write {arguments.file}"), TemporaryFile() as file:
        with progress_line("Exporting") as progress:
            write(file, progress=progress)
        file.seek(0)
        save(arguments.file, file, kind, holding)
