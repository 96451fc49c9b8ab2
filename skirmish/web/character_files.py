"""A character out of an uploaded file, where there is no battle for the ruleset's command to put it in."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest

from skirmish.battles.commands import CHANCE
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.pictures import store
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.command import Command, inputs_of
from skirmish.rules.engine.execution import execute, read_command
from skirmish.rules.engine.inputs import Upload
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.new_battle import new_battle, opposing_sides
from skirmish.rules.records.battle import Battle
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.words import _
from skirmish.web.uploads import sent_file, with_files


def file_field(ruleset: Ruleset) -> Upload | None:
    command = _bringing(ruleset)
    field = inputs_of(command)["file"] if command else None
    return field if isinstance(field, Upload) else None


@contextmanager
def character_in(request: HttpRequest, ruleset: Ruleset) -> Iterator[ListedUnit]:
    """Runs that command in an empty battle. Any portrait is stored, and removed again if the block fails."""
    sent_file(request)
    if not (kind := _bringing(ruleset)):
        raise Malformed("no-file", _("These rules read no character files."))
    battle, stored = Battle(name="", ruleset=ruleset.key), list[str]()
    state = new_battle(battle, opposing_sides(battle, [""], CHANCE), CHANCE)
    command = read_command(state, THE_GM, {"command": kind.verb, "side": state.sides[0].id})
    try:
        (unit,) = execute(state, THE_GM, with_files(command, ruleset, request, stored), CHANCE).state.units.values()
        yield ListedUnit(unit.name, unit.sheet, unit.portrait, unit.emblem, unit.size)
    except BaseException:
        for file in stored:
            store.discard(file)
        raise


def _bringing(ruleset: Ruleset) -> type[Command] | None:
    """The command by which a player brings a `file` to a `side`."""
    return next(
        (each for each in ruleset.commands if each.for_players and {"file", "side"} <= {*inputs_of(each)}), None
    )
