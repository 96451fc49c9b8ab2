"""`skirmish import`: adds a battle from a battle file or a map."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import IO

from skirmish.cli.battle_links import print_links
from skirmish.cli.files import open_file, read_file
from skirmish.cli.import_house import OWN_OPTIONS, add_house_options, import_house
from skirmish.cli.progress import progress_line
from skirmish.cli.startup import Failure, Subparsers, start_django
from skirmish.formats.battle_file import ends_of, is_battle_file
from skirmish.formats.campaign_file import is_campaign_file
from skirmish.formats.maps.file_set import check_file_count
from skirmish.formats.maps.floor_levels import LEFT_OUT, LEVEL, as_levels
from skirmish.formats.maps.house_import import PLACING
from skirmish.formats.maps.options import ALWAYS_ASKED, QUESTIONS
from skirmish.rules import limits
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag
from skirmish.rules.records.base import Json
from skirmish.rules.words import in_english
from skirmish.server.memory import tune_memory


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("import", help="add a battle file, a campaign file or a map, and print its links")
    parser.add_argument("file", type=Path)
    parser.add_argument("more", type=Path, nargs="*", metavar="FILE", help="the map's other floors, or its pictures")
    parser.add_argument("--levels", metavar="0,2,-1", help="the level of each floor, in order; none leaves one out")
    parser.add_argument("--json", action="store_true", help="print the links as JSON")
    for name, question in QUESTIONS.items():
        answers = (
            question.options if isinstance(question, Choice) else ("yes", "no") if isinstance(question, Flag) else ()
        )
        label = in_english(question.label).replace("%", "%%")
        metavar = "METRES" if isinstance(question, Distance) else "|".join(answers) or "VALUE"
        parser.add_argument(_flag(name), dest=name, metavar=metavar, help=label)
    add_house_options(parser)
    parser.set_defaults(run=import_file)


def import_file(arguments: Namespace) -> None:
    typed = {name: text for name in QUESTIONS if (text := getattr(arguments, name)) is not None}
    answers = {name: QUESTIONS[name].read(text) for name, text in typed.items()}
    if arguments.levels is not None:
        answers["levels"] = as_levels(map(LEVEL.read, arguments.levels.split(",")))
    check_file_count(1 + len(arguments.more))
    _check_house_options(arguments, answers)
    tune_memory()
    with open_file(arguments.file) as file:
        start_django()
        if arguments.into is not None:
            import_house(file.read(limits.UPLOAD_BYTES + 1), arguments)
        elif is_battle_file(ends_of(file)) and not arguments.more:
            _import_battle(file, arguments, answers)
        elif is_campaign_file(ends_of(file)) and not arguments.more:
            _import_campaign(file, arguments, answers)
        else:
            _import_map(file.read(limits.UPLOAD_BYTES + 1), arguments, answers)


def _check_house_options(arguments: Namespace, answers: Json) -> None:
    if arguments.into is None:
        if stray := [name for name in OWN_OPTIONS if getattr(arguments, name) is not None]:
            raise Failure(f"{_flag(stray[0])} places a house in an open battle. Name that with --into.")
    elif arguments.more:
        raise Failure("--into takes one house at a time.")
    elif stray := sorted(answers.keys() - PLACING.keys()):
        raise Failure(f"{_flag(stray[0])} is for a new battle, and does not go with --into.")


def _import_battle(file: IO[bytes], arguments: Namespace, answers: Json) -> None:
    from skirmish.accounts.sign_in import owner
    from skirmish.battles.battle_files import import_from

    if answers:
        raise Failure(f"{_flag(next(iter(answers)))} is for maps. A battle file comes in as it is.")
    with progress_line("Importing") as progress:
        battle = import_from(owner(), file, progress)
    print_links(battle, as_json=arguments.json)


def _import_campaign(file: IO[bytes], arguments: Namespace, answers: Json) -> None:
    from skirmish.accounts.sign_in import owner
    from skirmish.campaigns.files import import_campaign
    from skirmish.web.access.links import campaign_paths, sign_in_path

    if answers:
        raise Failure(f"{_flag(next(iter(answers)))} is for maps. A campaign file comes in as it is.")
    with progress_line("Importing") as progress:
        campaign = import_campaign(owner(), file, progress)
    paths = {"sign_in": sign_in_path(campaign.owner), **campaign_paths(campaign)}
    if arguments.json:
        print(json.dumps({"campaign": campaign.uid, **paths}))
    else:
        print(f"Added “{campaign.name}”. Its links, to follow the server's address:")
        print(f"  GM: {paths['sign_in']}\n  Players: {paths['players']}\n  TV: {paths['tv']}")


def _import_map(data: bytes, arguments: Namespace, answers: Json) -> None:
    from skirmish.accounts.sign_in import owner
    from skirmish.battles.map_imports import add_map
    from skirmish.battles.map_uploads import read_uploads

    with progress_line("Reading"):
        upload = read_uploads([(arguments.file.name, data), *((path.name, read_file(path)) for path in arguments.more)])
    options, floors = replace(upload.defaults, **answers), upload.floor_names
    if len(options.levels) != len(floors):
        raise Failure(f"--levels takes one level for each of several floors. This map has {len(floors) or 1}.")
    for name in answers.keys() - {"levels", *ALWAYS_ASKED, *upload.source.questions}:
        print(f"skirmish: {_flag(name)} makes no difference to this file.", file=sys.stderr)
    with progress_line("Importing"):
        battle, warnings = add_map(owner(), upload, options)
    for floor, level in zip(floors, options.levels, strict=True):
        print(f"skirmish: {floor}: {in_english(LEVEL.options[LEFT_OUT if level is None else level])}", file=sys.stderr)
    for warning in warnings:
        print(f"skirmish: {in_english(warning)}", file=sys.stderr)
    print_links(battle, as_json=arguments.json)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
