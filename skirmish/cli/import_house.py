"""`skirmish import --into`: adds a house to a battle that is already there."""

import secrets
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from skirmish.cli.battle_links import print_links
from skirmish.cli.startup import Failure, text
from skirmish.formats.maps.house_import import PLACING, AddHouse, house_in, place_house, usual_placing, warnings_on
from skirmish.formats.maps.options import QUESTIONS
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.distances import Distance
from skirmish.rules.words import in_english

# The options that mean nothing without `--into`.
OWN_OPTIONS = tuple(name for name in PLACING if name not in QUESTIONS)


def add_house_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("a house in an open battle")
    group.add_argument("--into", type=text, metavar="BATTLE", help="its id, as in /battles/ID/")
    for name in OWN_OPTIONS:
        metavar = "METRES" if isinstance(PLACING[name], Distance) else "VALUE"
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=in_english(PLACING[name].label))


def import_house(data: bytes, arguments: Namespace) -> None:
    from skirmish.battles.cache import load
    from skirmish.battles.commands import CHANCE, perform
    from skirmish.battles.map_uploads import read_upload
    from skirmish.battles.models import Battle

    battle = Battle.objects.filter(uid=arguments.into, deleted_at=None).first()
    if battle is None:
        raise Failure(f"There is no battle with the id {arguments.into!r}. It is in the address: /battles/ID/.")
    upload = read_upload(arguments.file.name, data)
    state, house = load(battle).state, house_in(upload.source)
    typed = {name: answer for name in PLACING if (answer := getattr(arguments, name)) is not None}
    answers = {name: PLACING[name].read(answer) for name, answer in typed.items()}
    placing = replace(usual_placing(upload.defaults.name, state.battle.grid), **answers)
    warnings = list(warnings_on(state, place_house(state, house, placing, CHANCE)))
    form = {"key": secrets.token_hex(8), "revision": str(battle.revision)}
    perform(battle, THE_GM, form, AddHouse(house=house, placing=placing))
    for warning in warnings:
        print(f"skirmish: {in_english(warning)}", file=sys.stderr)
    if arguments.json:
        print_links(battle, as_json=True)
    else:
        print(f"Added the house to “{battle.name}”.")
